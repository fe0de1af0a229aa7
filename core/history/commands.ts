import { z } from 'zod';
import { SIZE_UNITS } from '../../shared/boot/boot.ts';
import { StewardError } from '../../shared/errors.ts';
import { checkPath, pathFault, pathsOf } from '../../shared/files/paths.ts';
import { agentConfig } from '../../shared/fleet/config.ts';
import { agentFolder, CONFIG_FILE } from '../../shared/fleet/layout.ts';
import { policyFor } from '../../shared/fleet/policies.ts';
import { filesUnder } from '../../shared/fleet/render.ts';
import { blame } from '../../shared/history/blame.ts';
import { NOW, shortId, type Deed, type Version } from '../../shared/history/version.ts';
import { LIMITS } from '../../shared/limits.ts';
import { differenceOf } from '../../shared/review/difference.ts';
import { command } from '../command.ts';
import type { Context } from '../context.ts';
import { orNothing } from '../disk/errors.ts';
import { existingFolder, readText } from '../disk/folder.ts';
import { act, type Step as Write } from '../files/act.ts';
import { Fleet, isFleet } from '../fleet/fleet.ts';
import type { Oid } from '../git/formats.ts';
import { leavesOf, textsOf } from '../git/trees.ts';
import { sourceAt, type Source } from './source.ts';
import { blobIn, stepsIn, textIn, wipesIn, type Edit } from './steps.ts';
import { commitNamed, headingOf, versionOf } from './versions.ts';

const root = z.string();
const path = z.string();
const fileNamed = (file: string): string => (file === CONFIG_FILE ? file : checkPath(file));

/** A version of the fleet, or of the machine of the agent whose file this is. */
async function versionNamed(
  context: Context,
  folder: string,
  version: string,
  file: string,
): Promise<{ source: Source; id: Oid }> {
  const machine = isFleet(folder) ? /^agents\/([^/]+)\//.exec(file)?.[1] : undefined;
  for (const source of [
    await sourceAt(context, folder),
    ...(machine ? [await sourceAt(context, folder, machine)] : []),
  ]) {
    const id = await commitNamed(source, version);
    if (id) return { source, id };
  }
  throw new StewardError('missing', `There is no version "${version}".`, '`steward history` lists them.');
}

/** The file as it was then, under whatever name. */
async function textAt(context: Context, folder: string, version: string, file: string): Promise<string | undefined> {
  if (version === NOW) return readText(folder, file);
  const { source, id } = await versionNamed(context, folder, version, file);
  const text = await textIn(source, id, file);
  if (text !== undefined) return text;
  for await (const { edits } of stepsIn(source, file)) {
    for (const { renamedFrom } of edits) {
      const earlier = renamedFrom && (await textIn(source, id, renamedFrom));
      if (earlier !== undefined) return earlier;
    }
  }
  return undefined;
}

export const historyCommands = {
  /** `path` is a file, or a folder that ends in `/`. */
  'history.list': command(
    z.object({
      root,
      path: path.default(''),
      machine: z.string().optional(),
      wipes: z.boolean().optional(),
      most: z.number().int().positive(),
      unit: z.enum(SIZE_UNITS).optional(),
    }),
    async (context, input) => {
      const folder = existingFolder(input.root);
      if (input.machine !== undefined) agentConfig(Fleet.read(context, folder).config, input.machine);
      const source = await sourceAt(context, folder, input.machine);
      const versions: Version[] = [];
      let more = false;
      for await (const step of (input.wipes ? wipesIn : stepsIn)(source, input.path)) {
        if ((more = versions.length === input.most)) break;
        versions.push(await versionOf(source, step, input.unit));
      }
      const hasDeeds = !input.wipes && input.machine === undefined && /^(?:agents\/[^/]+\/)?$/.test(input.path);
      // The versions must show even while steward.yaml is broken: one of them mends it.
      const fleet = hasDeeds && isFleet(folder) ? orNothing(() => Fleet.read(context, folder)) : undefined;
      if (!fleet) return { versions, deeds: [] as Deed[], more };
      const { deedsBeside } = await import('./deeds.ts');
      return { versions, ...(await deedsBeside(source, fleet, input.path, { versions, more }, input.most)) };
    },
  ),

  /** Each line of a file as it is now, with the version that wrote it. One that is in none yet has no `id`. */
  'history.lines': command(z.object({ root, path }), async (context, input) => {
    const [folder, file] = [existingFolder(input.root), fileNamed(input.path)];
    const [source, text] = [await sourceAt(context, folder), readText(folder, file)];
    if (text === undefined)
      throw new StewardError('missing', `${file} does not exist.`, '`steward history` shows whether it once did.');
    async function* edits(): AsyncGenerator<Edit & { written?: Omit<Version, 'files'> }> {
      yield { path: file, before: source.head && (await textIn(source, source.head, file)), after: text };
      for await (const {
        id,
        commit,
        edits: [edit],
      } of stepsIn(source, file)) {
        if (edit) yield { ...edit, written: await headingOf(source, id, commit, file) };
      }
    }
    return {
      lines: (await blame(text, edits())).map((line, at) => ({ line: at + 1, text: line.text, ...line.step?.written })),
    };
  }),

  /** Null stands for no file. */
  'history.compare': command(
    z.object({ root, path, from: z.string().nullable(), to: z.string() }),
    async (context, input) => {
      const [folder, file] = [existingFolder(input.root), fileNamed(input.path)];
      const before = input.from === null ? undefined : await textAt(context, folder, input.from, file);
      return differenceOf(file, before, await textAt(context, folder, input.to, file), false, LIMITS.editableLines);
    },
  ),

  'history.restore': command(z.object({ root, path, version: z.string() }), async (context, input) => {
    const [folder, file] = [existingFolder(input.root), fileNamed(input.path)];
    const [text, replaced] = [await textAt(context, folder, input.version, file), readText(folder, file)];
    if (text === undefined)
      throw new StewardError(
        'missing',
        `${file} did not exist at ${shortId(input.version)}.`,
        `Choose another version from \`steward history ${file}\`.`,
      );
    await act(context, folder, `Restore ${file} to ${shortId(input.version)}`, () => [[file, replaced, text]]);
    return { path: file, changed: text !== replaced, replaced: replaced ?? null, text };
  }),

  /** All of an agent's own files as they were, but for its logs, which tell what happened and so stay. */
  'history.rollBack': command(
    z.object({ root, agent: z.string(), version: z.string(), dryRun: z.boolean().optional() }),
    async (context, input) => {
      const fleet = Fleet.read(context, input.root);
      const [{ policies }, own] = [agentConfig(fleet.config, input.agent), agentFolder(input.agent)];
      const { source, id } = await versionNamed(context, fleet.root, input.version, '');
      const tree = await blobIn(source, id, own);
      if (!tree)
        throw new StewardError(
          'missing',
          `${input.agent} had no files at ${shortId(input.version)}.`,
          'Choose a later version.',
        );
      // People keep other files beside an agent's, which are not Steward's to put back.
      const then = await textsOf(source.store, await leavesOf(source.store, tree), (file) => !pathFault(file));
      const now = filesUnder(fleet.files, own);
      const writes = pathsOf(then, now)
        .filter((file) => then[file] !== now[file] && policyFor(file, policies) !== 'log')
        .map((file): Write => [own + file, now[file], then[file]]);
      if (!input.dryRun)
        await act(context, fleet.root, `Roll ${input.agent} back to ${shortId(input.version)}`, () => writes);
      return { files: writes.map(([file, before, after]) => differenceOf(file, before, after, false)) };
    },
  ),
};
