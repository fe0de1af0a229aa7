import { useEffect, useState, type ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { formatNumber, formatSigned, pickApplicable, pluralize } from '../../../shared/base/text/format.ts';
import type { BootLine, ChangeCost } from '../../../shared/review/inbox/cost.ts';
import { isAttempted, isCutOrDropped } from '../../../shared/runtimes/common/boot/boot.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { callCommand } from '../../api/client.ts';
import { FileMeter, FillMeter } from '../../components/Meter.tsx';
import type { FleetProject } from '../../state/project.ts';
import { useReview } from '../../state/review.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { Excerpt, toPlainLine } from '../../ui/Excerpt.tsx';
import { Section } from '../../ui/Section.tsx';
import type { LoadedDiff } from './use-card-diffs.ts';

/** A card that is decided sooner than this does not keep the core busy. */
const RECALCULATE_AFTER_MS = 1_000;

/** The cost of the changes that are left. Other decisions change it too, because files share the boot's budget. */
export function useBootCost(
  { root, revision }: FleetProject,
  diff: LoadedDiff | undefined,
  waiting: readonly AnnotatedChange[],
): ChangeCost | undefined {
  const [cost, setCost] = useState<ChangeCost>();
  const [agent, ids] = [waiting[0]?.agent, waiting.map(({ id }) => id).join()];
  // It waits for the decisions, which it would otherwise delay.
  const isIdle = useReview(({ deciding }) => deciding.size === 0);
  const isStale = isIdle && diff !== undefined && diff.revision !== revision;
  useEffect(() => {
    if (!isStale || agent === undefined) return undefined;
    let isCurrent = true;
    const timer = setTimeout(() => {
      // It is refused if the agent has changed the text. The card says so, and keeps the cost of the text that it shows.
      callCommand('review.costs', { root, agent, sets: [ids.split(',')] })
        .then(([result]) => isCurrent && setCost(result))
        .catch(() => undefined);
    }, RECALCULATE_AFTER_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [root, revision, agent, ids, isStale]);
  return cost ?? diff?.result?.cost;
}

export function PushedOut({ lines }: { lines: readonly BootLine[] }): ReactNode {
  return [...groupBy(lines, (line) => line.path)].map(([path, fileLines]) => {
    const pinned = fileLines.filter((line) => line.pinned);
    const shown = [...pinned, ...fileLines.filter((line) => !line.pinned)];
    const pins =
      fileLines.length === 1 ? ', and it is pinned' : `, with ${formatNumber(pinned.length)} pinned, shown first`;
    const title = `Pushed out of the prompt: ${pluralize(fileLines.length, 'line')} of ${path}${pinned.length > 0 ? pins : ''}`;
    return (
      <Section key={path} className="stack pushed-out" title={title}>
        <Excerpt label={`Pushed out of ${path}`} lines={shown.map(toPlainLine)} />
      </Section>
    );
  });
}

function describeSize({ delta, sourceSize, limit, fullness }: ChangeCost['files'][number], unit: string): string {
  const of = limit !== null && fullness === undefined ? ` of ${formatNumber(limit)}` : '';
  return delta === 0
    ? `Still ${formatNumber(sourceSize)}${of} ${unit}`
    : `${formatSigned(delta)} ${unit}, to ${formatNumber(sourceSize)}${of}`;
}

function Meter({ file }: { file: ChangeCost['files'][number] }): ReactNode {
  const { sourceSize, limit, fullness } = file;
  if (isCutOrDropped(file)) return <FileMeter file={file} />;
  return limit !== null && <FillMeter used={fullness ?? sourceSize / limit} of={1} label="of its limit is used" />;
}

interface Props {
  readonly path: string;
  readonly cost: ChangeCost;
  readonly onShowPushedOut: () => void;
}

/** Compares the agent's main session with and without the changes, briefly. */
export function BootCost({ path, cost, onShowPushedOut }: Props): ReactNode {
  const { unit, tokens, files, pushedOut, broughtBack, cut } = cost;
  const loaded = files.filter(isAttempted);
  const file = loaded.find(({ name }) => name === path) ?? loaded[0];
  const isFree = !file && tokens === 0 && pushedOut.length === 0;
  const effects = pickApplicable([
    [isFree, `No cost at boot. ${files[0]?.reason ?? 'This file is not loaded'}.`],
    [cut > 0, `${pluralize(cut, 'new line is', 'new lines are')} cut.`],
    [broughtBack.length > 0, `Makes room for ${pluralize(broughtBack.length, 'line')}.`],
    [tokens !== 0, `About ${pluralize(Math.abs(tokens), 'token')} ${tokens > 0 ? 'more' : 'fewer'} at boot.`],
    [!isFree && pushedOut.length === 0, 'Nothing is pushed out.'],
  ]).join(' ');
  return (
    <>
      {file && <Meter file={file} />}
      {file && <span>{`${file.name === path ? '' : `${file.name}: `}${describeSize(file, unit)}`}</span>}
      {pushedOut.length > 0 && (
        <LinkButton onClick={onShowPushedOut}>
          <span className="red">Pushes out {pluralize(pushedOut.length, 'line')}</span>
        </LinkButton>
      )}
      <span className="muted">{effects}</span>
    </>
  );
}
