import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { pickByKey, withEdits, type Files } from '../../../shared/base/paths/files.ts';
import {
  AGENT_NAME_HINT,
  AGENT_NAME_PATTERN,
  CONFIG_FILE,
  getAgentFolder,
  SHARED_FOLDER,
} from '../../../shared/base/paths/fleet-layout.ts';
import { findWindowsPathProblem } from '../../../shared/base/paths/path-rules.ts';
import { formatList, pluralize } from '../../../shared/base/text/format.ts';
import { describeSecret, type ReportedSecret } from '../../../shared/documents/secrets/secret.ts';
import { describeSkippedFile } from '../../../shared/preview/deploy/delivery.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import {
  DEFAULT_RUNTIME,
  formatProfileTitle,
  formatRuntimeSpec,
  getProfile,
} from '../../../shared/runtimes/runtimes.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { getAgentConfig, resolveRuntimeSpec } from '../../../shared/sync/fleet/config.ts';
import { getAlternatePath, getFolderFiles, isAlwaysShared } from '../../../shared/sync/fleet/render.ts';
import { checkCanJoin } from '../../agent/sync/join.ts';
import { readWorkspace, toDiskState } from '../../agent/workspace/read.ts';
import { detectRuntimeSetup } from '../../agent/workspace/runtime-setup.ts';
import { checkFleetOutsideWorkspace } from '../../agent/workspace/separation.ts';
import { listSyncedFolders, locateSyncedFile } from '../../agent/workspace/synced-folders.ts';
import { readFolderBootInput, type FolderBootOptions } from '../../host/boot/folder.ts';
import type { Context } from '../../platform/context.ts';
import { readText, requireFolder } from '../../platform/disk/folder.ts';
import { writeTreeFiles } from '../../platform/git/trees.ts';
import { formatCommitMessage } from '../repository/actions.ts';
import { Fleet } from '../repository/fleet.ts';
import { createAgentRecordEdit, getLinkedFolder, readLocalRecord, updateLocalRecord } from '../repository/records.ts';
import { createFleetSecretFilter } from '../repository/secrets.ts';
import { changeSetting } from '../repository/settings.ts';
import { ensurePublicKey } from '../repository/signing.ts';
import { checkNotRetired, getLeftoverDeletions, readRetiredSettings } from './retired.ts';

export const newAgentSchema = z.object({
  name: z.string(),
  from: z.string().optional(),
  runtime: z.string().optional(),
  home: z.string().optional(),
  link: z.boolean().optional(),
  /** Restores the retired agent with this name, with its files and settings. */
  resume: z.boolean().optional(),
});
export type NewAgent = z.infer<typeof newAgentSchema>;

export interface AddedAgent {
  readonly name: string;
  readonly runtime: string;
  readonly title: string;
  readonly imported: number;
  readonly linked: boolean;
  readonly resumed: boolean;
  readonly notes: readonly string[];
  readonly secrets: readonly ReportedSecret[];
}

export function checkAgentName(name: string): void {
  if (!AGENT_NAME_PATTERN.test(name))
    throw new StewardError('invalid', `${JSON.stringify(name)} cannot be an agent's name.`, AGENT_NAME_HINT);
  const problem = findWindowsPathProblem(name);
  if (problem) throw new StewardError('invalid', `"${name}" cannot be an agent's name: ${problem}.`, 'Choose another.');
}

function importWorkspace(
  context: Context,
  workspace: string,
  options: FolderBootOptions,
): { runtime: string; files: Files; notes: string[] } {
  const { bootInput } = readFolderBootInput(context, workspace, '', [], options);
  const { settings, layout } = bootInput.source;
  const profile = getProfile(bootInput.runtime);
  const folders = listSyncedFolders(profile, workspace, layout?.roots);
  const reading = readWorkspace(folders, { globs: [...profile.syncs, ...(settings.extraFiles ?? [])], tracked: [] });
  const notes = bootInput.guess ? [bootInput.guess] : [];
  if (profile.codingAgent)
    notes.push(
      `Steward syncs the agent’s files in ${formatList(folders.map(({ folder }) => folder))}. It only reads the project’s files`,
    );
  for (const [file, skipReason] of Object.entries(reading.skipped)) {
    if (skipReason === 'too-large' || skipReason === 'unreadable') readText(...locateSyncedFile(folders, file)); // Throws an error with the cause.
    notes.push(describeSkippedFile(file, skipReason).replace(/\.$/, ''));
  }
  const { files } = toDiskState(reading, { files: {}, block: '' }, profile.blockFile);
  for (const file of Object.keys(files).filter(isAlwaysShared)) {
    notes.push(`${file} is shared by all agents, so it was not copied. Its lines will appear in the inbox`);
  }
  return { runtime: formatRuntimeSpec(profile), files: pickByKey(files, (file) => !isAlwaysShared(file)), notes };
}

async function resumeAgent(fleet: Fleet, { name, from, runtime, home, link }: NewAgent): Promise<AddedAgent> {
  if (link || (from ?? runtime ?? home) !== undefined)
    throw new StewardError(
      'invalid',
      'A resumed agent keeps its earlier files and settings.',
      'Use --resume without other options.',
    );
  await changeSetting(fleet, ['agents', name], await readRetiredSettings(fleet, name), `Bring back ${name}`);
  const profile = getProfile(getAgentConfig(fleet.config, name).runtime);
  return {
    name,
    runtime: formatRuntimeSpec(profile),
    title: formatProfileTitle(profile),
    imported: 0,
    linked: getLinkedFolder(fleet, name) !== undefined,
    resumed: true,
    notes: [],
    secrets: [],
  };
}

export async function addAgent(context: Context, root: string, agent: NewAgent): Promise<AddedAgent> {
  const { name, from, runtime: spec, home, link = false } = agent;
  checkAgentName(name);
  if (agent.resume) return Fleet.edit(context, root, (fleet) => resumeAgent(fleet, agent));
  if (link && from === undefined)
    throw new StewardError('invalid', 'There is no folder to link.', 'Give the workspace with --from.');
  const workspace = from === undefined ? undefined : requireFolder(from);
  if (workspace) checkFleetOutsideWorkspace(context, root, workspace);
  const runtime = spec === undefined ? undefined : resolveRuntimeSpec(Fleet.read(context, root).config, spec);
  const imported = workspace
    ? importWorkspace(context, workspace, { runtime, home })
    : { runtime: formatRuntimeSpec(getProfile(runtime ?? DEFAULT_RUNTIME)), files: {}, notes: [] };

  return Fleet.edit(context, root, async (fleet) => {
    const taken = Object.keys(fleet.config.agents).find((other) => other.toLowerCase() === name.toLowerCase());
    if (taken)
      throw new StewardError('refused', `This fleet already has an agent called "${taken}".`, 'Choose another name.');
    await checkNotRetired(fleet, name);
    const leftovers = getLeftoverDeletions(fleet, name);
    const existing = getFolderFiles(withEdits(fleet.files, leftovers), getAgentFolder(name));
    const clash = Object.keys(imported.files).find(
      (file) => file in existing && existing[file] !== imported.files[file],
    );
    if (clash)
      throw new StewardError(
        'refused',
        `${getAgentFolder(name)}${clash} is already in the fleet, with different text.`,
        'Move that folder away, or choose another name.',
      );
    if (workspace && link) {
      checkCanJoin(context, workspace, { agent: name, stewardKey: ensurePublicKey(fleet) });
      detectRuntimeSetup(context, getProfile(resolveRuntimeSpec(fleet.config, imported.runtime)), { workspace, home });
    }

    await fleet.commitEdits(leftovers, `Remove the files of the earlier agent ${name}`);
    // An agent's copy of a shared file would hide the shared file, and miss all later edits to it.
    const copied = pickByKey(
      imported.files,
      (file) => fleet.files[SHARED_FOLDER + stripHomePrefix(file)] !== imported.files[file],
    );
    const { files: agentFiles, secrets } = await createFleetSecretFilter(fleet).withoutSecretLines(copied);
    if (workspace) context.progress(`Copying ${pluralize(Object.keys(agentFiles).length, 'file')}…`);
    const tree = await writeTreeFiles(fleet.store, agentFiles);
    const adopting = Object.keys({ ...agentFiles, ...existing }).length === 0;
    await fleet.commitEdits(
      {
        ...Object.fromEntries(Object.entries(agentFiles).map(([file, text]) => [getAgentFolder(name) + file, text])),
        ...createAgentRecordEdit(fleet, name, adopting ? { adopting } : { imported: tree }),
        [CONFIG_FILE]: withSetting(fleet.configText, ['agents', name], { runtime: imported.runtime }),
      },
      formatCommitMessage(`Add the agent ${name}`, 'import'),
    );
    const { links, homes = {} } = readLocalRecord(fleet);
    const withAgentFolder = (all: Files, folder: string | undefined): Files =>
      withEdits(all, { [name]: (link && folder) || null });
    if (link || name in links)
      updateLocalRecord(fleet, { links: withAgentFolder(links, workspace), homes: withAgentFolder(homes, home) });
    const title = formatProfileTitle(getProfile(resolveRuntimeSpec(fleet.config, imported.runtime)));
    return {
      name,
      runtime: imported.runtime,
      title,
      imported: Object.keys(agentFiles).length,
      linked: link,
      resumed: false,
      notes: [
        ...imported.notes,
        ...(Object.keys(leftovers).length > 0
          ? [`The files of the earlier ${name} were removed. They are still in History`]
          : []),
        ...Object.keys(agentFiles).flatMap((file) => {
          const alternate = getAlternatePath(file);
          return alternate ? `The agent has its own ${file}, so it gets the shared one as ${alternate}` : [];
        }),
        ...secrets.map(
          (secret) =>
            `${describeSecret(secret)} ${secret.line === 0 ? 'That file was not copied' : 'That line was not copied. After the first sync it appears in the inbox, with the secret masked'}`,
        ),
      ],
      secrets,
    };
  });
}
