import fs from 'node:fs';
import { z } from 'zod';
import { profileFor } from '../../shared/boot/runtimes.ts';
import { Configs } from '../../shared/connect/configs.ts';
import { CONNECTORS } from '../../shared/connect/connectors.ts';
import { StewardError } from '../../shared/errors.ts';
import type { Hindrance } from '../../shared/preflight/enforcement.ts';
import { differenceOf, type FileDifference } from '../../shared/review/difference.ts';
import { firstSnapshot, runtimeIn } from '../../shared/sync/snapshot.ts';
import { shortHash } from '../../shared/text/hash.ts';
import { command } from '../command.ts';
import type { Context } from '../context.ts';
import { putInPlace, stage } from '../disk/atomic.ts';
import { encode } from '../disk/codec.ts';
import { orNothing } from '../disk/errors.ts';
import { keepRecord } from '../disk/json.ts';
import { withoutSecrets } from '../secrets/scan.ts';
import { joinedAt } from '../sync/join.ts';
import { MachineState } from '../sync/machine-state.ts';
import { hostFor } from '../sync/report.ts';
import { connectionOn, noHookFor, recordOn, siteOf, type Connection } from './connection.ts';

const input = z.object({
  workspace: z.string(),
  dryRun: z.boolean().optional(),
  /** The id of the edit that the user was shown. Any other is refused. */
  shown: z.string().optional(),
});

export interface Connecting {
  readonly agent: string;
  readonly runtime: string;
  readonly id: string;
  readonly files: readonly FileDifference[];
  readonly restart: string;
  /** What still keeps the hook from running. */
  readonly hindrance?: Hindrance | undefined;
}

/** All are staged before any is put in place. A config that is a link, as among dotfiles, stays one. */
function writeAll(edits: readonly (readonly [file: string, text: string | null])[]): void {
  const staged: [staged: string, file: string][] = [];
  try {
    for (const [file, text] of edits) {
      const real = orNothing(() => fs.realpathSync(file));
      if (real) fs.accessSync(real, fs.constants.W_OK);
      if (text !== null) staged.push([stage(real ?? file, encode(text)), real ?? file]);
    }
    // A plugin's files are in place before the config names them, and go only once it does not.
    for (const [from, to] of staged.toReversed()) putInPlace(from, to);
  } finally {
    for (const [file] of staged) fs.rmSync(file, { force: true });
  }
  for (const [file, text] of edits) if (text === null) fs.rmSync(file, { force: true });
}

export function rewire(
  context: Context,
  { workspace, dryRun, shown }: z.infer<typeof input>,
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
    // That the old hook fired says nothing of the new one.
    if (edits.length > 0) keepRecord(desk.file('fired.json'), undefined);
    return way === 'connect' ? { ...result, hindrance: connectionOn(desk, host, joined, profile).hindrance } : result;
  });
}

export const connectCommands = {
  'connect.add': command(input, (context, given) => rewire(context, given, 'connect')),
  'connect.remove': command(input, (context, given) => rewire(context, given, 'disconnect')),
};
