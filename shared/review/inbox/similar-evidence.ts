// The `contradiction` and `duplicate` flags: a new entry and an approved line would stand in the prompt together.
import { isComment } from '../../base/text/markdown.ts';
import { isNested, parseDoc, type TextUnit } from '../../base/text/units.ts';
import { isRecord } from '../../documents/flags/instruction-context.ts';
import { SimilarLineIndex } from '../../documents/flags/similar-lines.ts';
import type { ReachLookup } from '../../preview/boot/reach.ts';
import type { FleetFiles } from '../../sync/fleet/render.ts';
import type { ChangeFlag, FlagEvidence } from '../../sync/steward/flag.ts';
import { buildNextDeployment, type AgentSyncState } from '../../sync/steward/next-deployment.ts';
import type { InboxItem } from './inbox.ts';
import { quotePlain, toSentence } from './quote.ts';

export interface ApprovedLine {
  readonly path: string;
  readonly line: number;
  readonly text: string;
  /** The heading above it. */
  readonly under: string;
}

/** A nested line means little without its parent, and logs and task lists repeat and correct themselves all the time. */
const isStatement = (unit: TextUnit): boolean =>
  !unit.level && !isNested(unit) && !isComment(unit.text) && !isRecord(unit);

/** Leaves out the lines that the agent has removed or reworded, since a new line only takes their place. */
export function indexApprovedLines(
  syncState: AgentSyncState,
  fleet: FleetFiles,
  getReach: ReachLookup,
): SimilarLineIndex<ApprovedLine> {
  const files = Object.entries(buildNextDeployment(syncState, fleet).rendering.files);
  const listTexts = (source = ''): Set<string> => new Set(parseDoc(source).units.map(({ text }) => text));
  return new SimilarLineIndex(
    files
      .filter(([path]) => getReach(path).reach === 'boots')
      .flatMap(([path, source]) => {
        const [base, live] = [
          listTexts(syncState.pendingEffects.base[path]),
          listTexts(syncState.expected.files[path]),
        ];
        return parseDoc(source)
          .units.filter((unit) => isStatement(unit) && (live.has(unit.text) || !base.has(unit.text)))
          .map(({ line, text, under }) => ({ path, line, text, under }));
      }),
  );
}

const cite = (flag: ChangeFlag, reason: string, { path, line, text }: ApprovedLine): FlagEvidence => ({
  flag,
  reason: toSentence(reason),
  path,
  line,
  quote: quotePlain(text),
});

/** For a change that only adds. A reworded line was approved beside the others before. */
export function collectSimilarEvidence(
  { change, rows }: InboxItem,
  getIndex: () => SimilarLineIndex<ApprovedLine>,
): FlagEvidence[] {
  const statements = rows.flatMap(({ work }) => (work && isStatement(work) ? work : []));
  return statements.flatMap(({ text, under }) => {
    const contradiction = getIndex().findContradiction(text);
    if (contradiction) return cite('contradiction', contradiction.reason, contradiction.line);
    // An entry with more lines says more. In another section or file, a copy usually has a purpose of its own.
    const isElsewhere = (line: ApprovedLine): boolean => line.path !== change.path || line.under !== under;
    const duplicate = rows.length === 1 && getIndex().findDuplicate(text, isElsewhere);
    return duplicate ? cite('duplicate', 'it says almost the same as this approved line', duplicate) : [];
  });
}
