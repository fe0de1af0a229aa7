import { binarySearch } from '../../base/collections.ts';
import type { Files } from '../../base/paths/files.ts';
import { collapseSpaces, pluralize } from '../../base/text/format.ts';
import { stripStewardNotes } from '../../base/text/markdown.ts';
import { parseDoc } from '../../base/text/units.ts';
import {
  appliesToAgent,
  toBaseConstraint,
  type BaseConstraint,
  type Severity,
} from '../../documents/constraints/constraint.ts';
import { parseConstraints } from '../../documents/constraints/parse.ts';
import { isBlockMarker, wrapBlock } from './block-region.ts';

export const FOUNDATION = 'foundation.md';
export const SOUL = 'SOUL.md';
export const CONSTRAINTS = 'constraints.md';

export const BLOCK_MODES = ['full', 'pointer', 'off'] as const;
export type BlockMode = (typeof BLOCK_MODES)[number];

export const getBlockMode = (path: string, modes: Readonly<Record<string, BlockMode>>): BlockMode =>
  modes[path] ?? (path === FOUNDATION || path === SOUL ? 'full' : 'pointer');

/** How the boot block includes a shared file. */
export type BlockInclusion = 'full' | 'pointer' | 'constraints' | 'no-room' | 'empty' | 'off';

export const BLOCK_INCLUSION_LABELS: Record<BlockInclusion, string> = {
  full: 'The boot block includes its text',
  pointer: 'The boot block points to it',
  constraints: 'The boot block includes this agent’s constraints',
  'no-room': 'The boot block has no room for it',
  empty: 'It has no content for this agent yet',
  off: 'Left out of the boot block',
};

export interface BootBlock {
  readonly text: string;
  /** This agent's constraints, including any that did not fit. */
  readonly constraints: readonly BaseConstraint[];
  readonly inclusion: Readonly<Record<string, BlockInclusion>>;
  /** What was shortened or left out to stay within the block's share of the limit. */
  readonly notes: readonly string[];
}

export interface BootBlockInput {
  readonly agent: string;
  /** The shared files that this agent gets, plus its SOUL.md if the runtime would not load that. */
  readonly shared: Files;
  readonly modes: Readonly<Record<string, BlockMode>>;
  readonly fileLimit: number;
  /** The folder of those files, ending in `/`, if they are not in the workspace. */
  readonly folder?: string | undefined;
}

const MAX_SHARE_OF_LIMIT = 0.3;
const SEVERITY_PHRASES: Record<Severity, string> = { block: 'no exceptions', ask: 'ask first', warn: 'take care' };

function getBlockBody(text: string): string {
  return stripStewardNotes(text)
    .split('\n')
    .filter((line) => !isBlockMarker(line))
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

const getFilePriority = (path: string): number => [FOUNDATION, SOUL].indexOf(path);

const hasContent = (body: string): boolean => parseDoc(body).units.some((unit) => !unit.level);

const formatPointer = (path: string, folder: string): string =>
  path === SOUL
    ? `Who you are: read ${folder}${SOUL} first.`
    : `Shared with all agents: read ${folder}${path} when you need it.`;

export function formatConstraintLine({ title, severity, reason }: BaseConstraint, withReason = false): string {
  const words = severity && SEVERITY_PHRASES[severity];
  const heading = words ? `${title} (${words})` : title;
  return withReason && reason ? `- ${heading}: ${collapseSpaces(reason)}` : `- ${heading}`;
}

/** No runtime loads constraints or shared files by itself, so the block goes into the one file that always loads. */
export function composeBlock({ agent, shared, modes, fileLimit, folder = '' }: BootBlockInput): BootBlock {
  const constraints = parseConstraints(shared[CONSTRAINTS] ?? '').filter((each) => appliesToAgent(each, agent));
  const files = Object.entries(shared)
    .filter(([path]) => path !== CONSTRAINTS)
    .toSorted(([a], [b]) => getFilePriority(b) - getFilePriority(a) || (a < b ? -1 : 1))
    .map(([path, text]): { path: string; body: string; inclusion: BlockInclusion } => {
      const body = getBlockBody(text);
      return { path, body, inclusion: hasContent(body) ? getBlockMode(path, modes) : 'empty' };
    });
  let withReasons = true;
  let shown = constraints.length;

  function render(): string {
    const more =
      shown < constraints.length ? [`- Read ${folder}${CONSTRAINTS} for ${constraints.length - shown} more.`] : [];
    const lines = [...constraints.slice(0, shown).map((each) => formatConstraintLine(each, withReasons)), ...more];
    const parts = [
      lines.length > 0 ? ['## Constraints', ...lines].join('\n') : '',
      ...files.filter((file) => file.inclusion === 'full').map((file) => file.body),
      files.flatMap((file) => (file.inclusion === 'pointer' ? formatPointer(file.path, folder) : [])).join('\n'),
    ];
    return parts.filter(Boolean).join('\n\n');
  }
  const isTooLong = (): boolean => wrapBlock(render()).length > fileLimit * MAX_SHARE_OF_LIMIT;
  /** Drops as few items as needed for the block to fit, or else all of them. Returns how many it dropped. */
  function dropUntilItFits(max: number, drop: (howMany: number) => void): number {
    const fewest = binarySearch(max, (howMany) => {
      drop(howMany);
      return !isTooLong();
    });
    drop(fewest);
    return fewest;
  }

  const notes: string[] = [];
  const because = 'the boot block can use at most 30% of its file’s limit';
  const inFull = files.filter(({ inclusion }) => inclusion === 'full');
  for (const file of inFull.toSorted((a, b) => b.body.length - a.body.length)) {
    if (!isTooLong()) break;
    file.inclusion = 'pointer';
    notes.push(`The prompt has only a pointer to ${file.path}: ${because}`);
  }
  if (isTooLong() && constraints.some((each) => each.reason)) {
    withReasons = false;
    notes.push(`The prompt has the constraints without their reasons: ${because}`);
  }
  const pointers = files.filter(({ inclusion }) => inclusion === 'pointer').toReversed();
  const unmentioned = dropUntilItFits(pointers.length, (howMany) =>
    pointers.forEach((file, index) => (file.inclusion = index < howMany ? 'no-room' : 'pointer')),
  );
  for (const { path } of pointers.slice(0, unmentioned))
    notes.push(`${path} is not mentioned in the prompt: ${because}`);
  // The "N more" line is longer than a short constraint, so dropping one constraint can make the block longer.
  const omitted = isTooLong()
    ? dropUntilItFits(constraints.length, (howMany) => (shown = constraints.length - howMany))
    : 0;
  if (omitted > 0) notes.push(`${pluralize(omitted, 'constraint')} will not be in the prompt: ${because}`);

  const inclusion = Object.fromEntries(files.map((file) => [file.path, file.inclusion]));
  inclusion[CONSTRAINTS] = constraints.length === 0 ? 'empty' : shown < constraints.length ? 'no-room' : 'constraints';
  return { text: isTooLong() ? '' : render(), constraints: constraints.map(toBaseConstraint), inclusion, notes };
}
