import type { ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { formatNumber, pickApplicable, pluralize } from '../../../shared/base/text/format.ts';
import { describeBoot, describeCutLines, describeFileSize } from '../../../shared/review/inbox/card-text.ts';
import type { BootLine, ChangeCost } from '../../../shared/review/inbox/cost.ts';
import { isAttempted, isCutOrDropped } from '../../../shared/runtimes/common/boot/boot.ts';
import { FileMeter, FillMeter } from '../../components/Meter.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { Excerpt, toPlainLine } from '../../ui/Excerpt.tsx';
import { Section } from '../../ui/Section.tsx';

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

/** Compares a session's prompt with and without the changes, briefly. */
export function BootCost({ path, cost, onShowPushedOut }: Props): ReactNode {
  const { unit, tokens, files, pushedOut, broughtBack, cut } = cost;
  const loaded = files.filter(isAttempted);
  const file = loaded.find(({ name }) => name === path) ?? loaded[0];
  const isFree = !file && tokens === 0 && pushedOut.length === 0;
  const effects = pickApplicable([
    [isFree, `No cost at boot. ${files[0]?.reason ?? 'This file is not loaded'}.`],
    [cut > 0, describeCutLines(cut)],
    [broughtBack.length > 0, `Makes room for ${pluralize(broughtBack.length, 'line')}.`],
    [
      tokens !== 0,
      `About ${pluralize(Math.abs(tokens), 'token')} ${tokens > 0 ? 'more' : 'fewer'} at ${describeBoot(cost)}.`,
    ],
    [!isFree && pushedOut.length === 0, 'Nothing is pushed out.'],
  ]).join(' ');
  return (
    <>
      {file && <Meter file={file} />}
      {file && <span>{`${file.name === path ? '' : `${file.name}: `}${describeFileSize(file, unit)}`}</span>}
      {pushedOut.length > 0 && (
        <LinkButton onClick={onShowPushedOut}>
          <span className="red">Pushes out {pluralize(pushedOut.length, 'line')}</span>
        </LinkButton>
      )}
      <span className="muted">{effects}</span>
    </>
  );
}
