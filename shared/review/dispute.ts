// Changes that one of the steward's computers accepted while another rejected them.
import type { Patch } from '../sync/patch.ts';
import type { Verdict } from '../sync/verdicts.ts';
import { headingLevel } from '../text/markdown.ts';
import { fieldName, unitTexts } from '../text/units.ts';
import type { Decision } from './decision.ts';

export interface Dispute {
  readonly agent: string;
  /** As the agent's workspace names it. */
  readonly path: string;
}

export interface Ruled {
  readonly agent: string;
  readonly isRejection: boolean;
  readonly decision: Decision;
}

/** What a patch takes in, named as a rejection would name it. */
function verdictsLike({ path, before, after }: Patch): Verdict[] {
  if (after === null) return [{ path, kind: 'delete', text: '' }];
  const [old, next] = [new Set(unitTexts(before ?? '')), new Set(unitTexts(after))];
  return [
    ...(before === null ? [{ path, kind: 'rename', text: '' } as const] : []),
    ...[...next].flatMap((text): Verdict | [] => (old.has(text) ? [] : { path, kind: 'add', text })),
    ...[...old].flatMap((text): Verdict | [] => (next.has(text) ? [] : { path, kind: 'remove', text })),
  ];
}

/** Different changes share headings and fields, so those tell nothing. */
const linesOf = ({ agent, decision }: Ruled): (Dispute & { key: string })[] =>
  [...decision.verdicts, ...decision.base.flatMap(verdictsLike)]
    .filter(({ text }) => !headingLevel(text) && !fieldName(text))
    .map(({ path, kind, text }) => ({ agent, path, key: [agent, path, kind, text].join('\n') }));

function overruled(rejecting: readonly Ruled[], accepting: readonly Ruled[]): Dispute[] {
  const accepted = new Set(accepting.flatMap((each) => (each.isRejection ? [] : linesOf(each))).map(({ key }) => key));
  return rejecting.flatMap((each) => (each.isRejection ? linesOf(each) : [])).filter(({ key }) => accepted.has(key));
}

export const eachOnce = (disputes: readonly Dispute[]): Dispute[] => [
  ...new Map(disputes.map(({ agent, path }) => [`${agent}/${path}`, { agent, path }])).values(),
];

export const disputesBetween = (ours: readonly Ruled[], theirs: readonly Ruled[]): Dispute[] =>
  eachOnce([...overruled(ours, theirs), ...overruled(theirs, ours)]);
