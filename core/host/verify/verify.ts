// Boots a real runtime on a copy of a folder, and compares what it sends with the preview of that copy.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { assertDefined } from '../../../shared/base/errors.ts';
import { comparePrompts } from '../../../shared/preview/verify/compare.ts';
import { serializeRecording, type Inventory } from '../../../shared/preview/verify/recording.ts';
import type { Verification } from '../../../shared/preview/verify/report.ts';
import type { Boot, BootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Host } from '../../../shared/runtimes/common/boot/host.ts';
import type { LaunchContext } from '../../../shared/runtimes/common/verify/launch.ts';
import { formatRuntimeSpec } from '../../../shared/runtimes/runtimes.ts';
import type { Context } from '../../platform/context.ts';
import { writeAtomically } from '../../platform/disk/atomic.ts';
import { previewFolder } from '../boot/folder.ts';
import { readInventory, writeTexts } from './copy.ts';
import { findFreePorts, LOOPBACK } from './mock.ts';
import type { VerifyPlan, VerifyPlanOptions } from './plan.ts';
import { createReplica, createReplicaRoot } from './replica.ts';
import { takeTurn, type TurnOptions } from './turn.ts';

export interface VerifyOptions extends VerifyPlanOptions, TurnOptions {
  readonly seconds: number;
  readonly save?: string | undefined;
}

function listFilesLoadedDifferently(original: Boot | undefined, copy: Boot, root: string): string[] {
  if (!original) return [];
  const getStatuses = ({ files }: Boot): Map<string, BootFile['status']> =>
    new Map(files.filter((file) => file.injected !== null).map(({ name, status }) => [name, status]));
  const [inOriginal, inCopy] = [getStatuses(original), getStatuses(copy)];
  // A file outside the workspace and the home folder is named by its absolute path, which is different in the copy.
  const names = [...new Set([...inOriginal.keys(), ...inCopy.keys()])].filter((name) => !name.startsWith(root));
  const isCopied = (name: string): boolean =>
    [...inCopy.keys()].some((each) => each.startsWith(root) && name.endsWith(each.slice(root.length)));
  return names.filter((name) => inOriginal.get(name) !== inCopy.get(name) && !isCopied(name));
}

function listChangedFiles(before: Inventory, { workspace }: Host, names: readonly string[]): string[] {
  const now = readInventory(workspace);
  return names.filter((name) => {
    const file = path.join(workspace, name);
    return !isDeepStrictEqual(before.files[file], now.files[file]);
  });
}

/** Includes nothing from the user's environment, except the variables that say where the runtime's files are. */
function createEnvironment({ root, host }: LaunchContext, node: string): Record<string, string> {
  const temporary = path.join(root, '.tmp');
  fs.mkdirSync(temporary, { recursive: true });
  return {
    ...host.env,
    HOME: host.userHome,
    TMPDIR: temporary,
    PATH: [path.dirname(node), '/usr/bin', '/bin'].join(path.delimiter),
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    NO_COLOR: '1',
    DO_NOT_TRACK: '1',
  };
}

export async function verifyPreview(context: Context, plan: VerifyPlan, options: VerifyOptions): Promise<Verification> {
  const { profile, launch, install, host, detected, command, isolation, original } = plan;
  const { workspace } = host;
  const { session, node } = options;
  const runtime = formatRuntimeSpec(profile);
  const [port, sparePort] = await findFreePorts(2);
  const root = createReplicaRoot(workspace);
  try {
    const replica = createReplica(context, root, plan);
    const setup: LaunchContext = {
      root,
      host: replica.host,
      version: install.version,
      packageFolder: install.folder,
      session,
      settings: detected.settings ?? {},
      modelUrl: `http://${LOOPBACK}:${port}`,
      sparePort: assertDefined(sparePort),
    };
    const before = readInventory(root);
    const { files, ...start } = launch.start(setup);
    writeTexts(files);
    const { cwd } = setup.host;
    const previewCopy = (): Boot => previewFolder(replica.context, setup.host.workspace, session, { runtime, cwd });
    const preview = previewCopy();

    const title = `${profile.title} ${install.version}`;
    context.progress(`Booting ${title} on a copy of ${workspace}…`);
    const env = { ...createEnvironment(setup, node), ...start.env };
    const job = { ...start, command, cwd, env, port: assertDefined(port), seconds: options.seconds };
    const { request, isolationFailure } = await takeTurn(title, job, isolation, options);
    const sent = launch.read(request, setup);
    if (options.save !== undefined)
      writeAtomically(options.save, serializeRecording(profile, launch, setup, before, sent));

    const seeded = listChangedFiles(before, setup.host, profile.bootFiles);
    // The runtime may have written template files as it started. Preview again, so that they do not count as differences.
    const finalPreview = seeded.length > 0 ? previewCopy() : preview;
    return {
      ...comparePrompts(finalPreview, sent),
      preview: finalPreview,
      realPrompt: sent.prompt,
      installed: install.version,
      isolationFailure,
      seeded,
      unverifiedFiles: listFilesLoadedDifferently(original, preview, root),
    };
  } finally {
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}
