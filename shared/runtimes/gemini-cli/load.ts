import { basename } from '../../base/paths/machine-path.ts';
import { isMarkdown } from '../../base/paths/file-kinds.ts';
import { listed, thoseThatHold } from '../../base/text/wording.ts';
import type { BootFile } from '../common/boot/boot.ts';
import type { Session } from '../../base/sessions.ts';
import { rootOf } from '../common/boot/host.ts';
import { BLANK, leftOut, namedApart, type Found, type Turn } from '../common/coding/found.ts';
import type { Loading, Surroundings } from '../common/coding/profile.ts';
import { arrived, BLANK_RUN, unreached } from './account.ts';
import { discover, type Slot } from './discovery.ts';
import { importer, type Visit } from './imports.ts';
import { MEMORY_INDEX, USUAL_NAME } from './names.ts';
import { NO_SUCH_FILE } from './target.ts';

/** Gemini's own estimate: a window of 1,048,576 tokens, at four characters each. */
const WINDOW = 4_194_304;

interface Entry {
  readonly slot: Slot;
  readonly path: string;
  readonly text: string;
}

const tagged = (tag: string, text: string): string => text && `<${tag}>\n${text}\n</${tag}>`;

const context = (...sections: string[]): string => tagged('loaded_context', sections.filter(Boolean).join('\n'));

const INDEX = 'Private Project Memory Index';

/** The end of the system instruction, followed by the context in the first user message. */
function promptOf(entries: readonly Entry[]): string {
  const textFor = (wanted: Slot): string =>
    entries
      .filter(({ slot }) => slot === wanted)
      .map(({ path, text }) => `--- Context from: ${path} ---\n${text}\n--- End of Context from: ${path} ---`)
      .join('\n\n');
  const [global, memory] = [textFor('global'), textFor('memory')];
  const index = `--- ${INDEX} (private, not committed to repo) ---\n${memory}\n--- End ${INDEX} ---`;
  return [
    memory ? context(tagged('global_context', global), tagged('user_project_memory', index)) : context(global),
    context(tagged('extension_context', textFor('extension')), tagged('project_context', textFor('project'))),
  ]
    .filter(Boolean)
    .join('\n\n');
}

interface Carried {
  readonly visit: Visit;
  readonly via: string;
  readonly isTidied: boolean;
}

const firstOfEach = <T>(items: readonly T[], nameOf: (item: T) => string, taken: Set<string>): T[] =>
  items.filter((item) => !taken.has(nameOf(item)) && taken.add(nameOf(item)));

/** One entry for each file, with its best outcome: loaded, then imported, then not loaded. */
function filesOf(own: readonly BootFile[], carried: readonly Carried[]): BootFile[] {
  const sent = own.filter((file) => file.injected !== null);
  const taken = new Set(sent.map(({ name }) => name));
  const nearestFirst = carried.toSorted((a, b) => a.visit.depth - b.visit.depth);
  const imported = firstOfEach(nearestFirst, ({ visit }) => visit.file.name, taken).map(({ visit, via, isTidied }) =>
    arrived(visit, isTidied, { injected: null, reason: `Imported into ${via}`, charged: 0, via }),
  );
  const others = [...own, ...carried.flatMap(({ visit }) => unreached(visit))];
  return [...sent, ...imported, ...firstOfEach(others, ({ name }) => name, taken)];
}

function assumptionsFor(carried: readonly Carried[], size: number, hasGivenUp: boolean): string[] {
  const missing = carried
    .flatMap(({ visit }) => visit.imports)
    .flatMap(({ target, outcome, written }) =>
      outcome === 'failed' && 'why' in target && target.why === NO_SUCH_FILE && isMarkdown(written)
        ? [`@${written}`]
        : [],
    );
  const own = carried.flatMap(({ visit }): Found[] => (visit.depth === 0 ? [visit.file] : []));
  const twins = own.filter((file) => own.some((other) => other.real !== file.real && other.raw === file.raw));
  return thoseThatHold([
    [hasGivenUp, 'The imports are too many to follow: Steward stopped part of the way, and Gemini would go on'],
    [size > WINDOW, 'This is more than the model’s window holds: Gemini sends no request at all, and prints no error'],
    [
      missing.length > 0,
      `${missing[0]} is taken to be missing: for a link that loops or leads out of the project, the error is worded differently`,
    ],
    [
      twins.length > 0,
      `${listed(twins.map(({ name }) => name))} are taken to be copies: of hard links to one file, only the first loads`,
    ],
  ]);
}

export function loadGeminiCli(surroundings: Surroundings, session: Session): Loading {
  const imports = importer(surroundings);
  const entries: Entry[] = [];
  const carried: Carried[] = [];
  let spent = 0;

  const turns = discover(surroundings).map(({ slot, file, refusal }): Turn => {
    if (refusal !== undefined) return [file.path, leftOut('characters', file, refusal)];
    const { text, markers, visits } = imports.expand(file);
    // Runs of blank lines are shortened in the system instruction. For a subagent, these files are added after that step.
    const isTidied = (slot === 'global' || slot === 'memory') && session !== 'subagent';
    const injected = isTidied ? text.trim().replace(BLANK_RUN, '\n\n') : text.trim();
    if (injected === '' || !visits[0]) return [file.path, leftOut('characters', file, BLANK)];

    entries.push({ slot, path: file.path, text: injected });
    carried.push(...visits.map((visit) => ({ visit, via: file.name, isTidied })));
    const told = { injected, reason: 'Loaded whole', charged: injected.length, spentBefore: spent, markers };
    spent += injected.length;
    return [file.path, arrived(visits[0], isTidied, told)];
  });

  return {
    prompt: promptOf(entries),
    files: filesOf(namedApart(surroundings, turns), carried),
    assumptions: assumptionsFor(carried, spent, imports.hasGivenUp()),
  };
}

export function whyNot(name: string): string {
  if (rootOf(name) === '@memory') return `Of the memories only ${MEMORY_INDEX} is loaded, with what it imports`;
  if (basename(name) === USUAL_NAME)
    return name.startsWith('@home/extensions/')
      ? 'Its extension is off, is not valid, or names other context files'
      : 'Not on the way from the project’s root down to where Gemini starts; within that folder it arrives once a tool reads beside it';
  return 'Nothing that loads imports it, and it is not a name in context.fileName on the way down to where Gemini starts';
}
