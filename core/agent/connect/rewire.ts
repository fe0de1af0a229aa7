// Edits a runtime's config to add or remove Steward's hook and MCP server.
import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import type { Hindrance } from '../../../shared/documents/preflight/enforcement.ts';
import { Configs } from '../../../shared/runtimes/common/connect/configs.ts';
import { CONNECTORS } from '../../../shared/runtimes/connectors.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { firstSnapshot, runtimeIn } from '../../../shared/sync/protocol/snapshot.ts';
import { differenceOf, type FileDifference } from '../../../shared/sync/steward/difference.ts';
import type { Context } from '../../platform/context.ts';
import { putInPlace, stage } from '../../platform/disk/atomic.ts';
import { encode } from '../../platform/disk/codec.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { keepRecord } from '../../platform/disk/json.ts';
import { withoutSecrets } from '../../platform/secrets/scan.ts';
import { MachineState } from '../workspace/machine-state.ts';
import { joinedAt } from '../workspace/membership.ts';
import { hostFor } from '../workspace/setting.ts';
import { connectionOn, noHookFor, recordOn, siteOf, type Connection } from './connection.ts';

export interface Connecting {
  readonly agent: string;
  readonly runtime: string;
  readonly id: string;
  readonly files: readonly FileDifference[];
  readonly restart: string;
  /** What still prevents the hook from running. */
  readonly hindrance?: Hindrance | undefined;
}

/** Stages all files before it replaces any. A config that is a symbolic link, as is common with dotfiles, stays a link. */
function writeAll(edits: readonly (readonly [file: string, text: string | null])[]): void {
  const staged: [staged: string, file: string][] = [];
  try {
    for (const [file, text] of edits) {
      const real = orNothing(() => fs.realpathSync(file));
      if (real) fs.accessSync(real, fs.constants.W_OK);
      if (text !== null) staged.push([stage(real ?? file, encode(text)), real ?? file]);
    }
    // The config must never name a plugin whose files are missing, so they are written before it and deleted after it.
    for (const [from, to] of staged.toReversed()) putInPlace(from, to);
  } finally {
    for (const [file] of staged) fs.rmSync(file, { force: true });
  }
  for (const [file, text] of edits) if (text === null) fs.rmSync(file, { force: true });
}

export function rewire(
  context: Context,
  { workspace, dryRun, shown }: { workspace: string; dryRun?: boolean; shown?: string },
  way: 'connect' | 'disconnect',
): Promise<Connecting> {
  const { membership, joined } = joinedAt(context, workspace);
  const { desk } = membership;
  return membership.locked(async () => {
    const { snapshot = firstSnapshot({}, joined.runtime) } = await MachineState.load(membership, joined.agent);
    const profile = profileFor(runtimeIn(snapshot));
    const connector = CONNECTORS.get(profile.runtime);
    if (!connector) throw StewardError.from({ ...noHookFor(profile), kind: 'refused' });
    const { program = [], stateFolder } = context;
    if (way === 'connect' && program.length === 0)
      throw new StewardError(
        'refused',
        'A hook needs the `steward` command, and the desktop app is not that.',
        'Install the command, and run `steward agent connect` in the workspace.',
      );

    const host = hostFor(context, joined);
    const configs = new Configs(host, new Set(orNothing(() => recordOn(desk))?.wereEmpty));
    connector[way](configs, siteOf(host, joined, profile, { program: [...program], stateFolder }));
    const edits = [...configs.edits];
    const id = shortHash(edits);
    if (shown !== undefined && shown !== id)
      throw new StewardError(
        'outdated',
        'The config was changed since the edit was shown.',
        'Look at the new edit. Nothing was changed.',
      );

    const files: FileDifference[] = [];
    for (const [file, text] of edits) {
      const [before, after] = await withoutSecrets([host.read(file), text ?? undefined]);
      files.push(differenceOf(file, before, after, false));
    }
    const result = { agent: joined.agent, runtime: profile.title, id, files, restart: connector.restart };
    if (dryRun) return result;

    writeAll(edits);
    const record: Connection = { program: [...program], stateFolder, wereEmpty: [...configs.wereEmpty] };
    keepRecord(desk.file('connection.json'), way === 'connect' ? record : undefined);
    // The old hook having run does not show that the new one works.
    if (edits.length > 0) keepRecord(desk.file('fired.json'), undefined);
    return way === 'connect' ? { ...result, hindrance: connectionOn(desk, host, joined, profile).hindrance } : result;
  });
}
