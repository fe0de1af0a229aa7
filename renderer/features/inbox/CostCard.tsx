import type { ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { formatNumber, formatSigned, pluralize } from '../../../shared/base/text/format.ts';
import type { BootLine, ChangeCost } from '../../../shared/review/inbox/cost.ts';
import { isAttempted, isCutOrDropped } from '../../../shared/runtimes/common/boot/boot.ts';
import { FileMeter, FillMeter } from '../../components/Meter.tsx';
import { Excerpt, toPlainLine } from '../../ui/Excerpt.tsx';
import { Section } from '../../ui/Section.tsx';

function PushedOut({ lines }: { lines: readonly BootLine[] }): ReactNode {
  return [...groupBy(lines, (line) => line.path)].map(([path, fileLines]) => {
    const pinned = fileLines.filter((line) => line.pinned);
    const shown = [...pinned, ...fileLines.filter((line) => !line.pinned)];
    return (
      <div key={path} className="stack">
        <p>
          It pushes {pluralize(fileLines.length, 'line')} of {path} out of the prompt
          {pinned.length > 0 &&
            (fileLines.length === 1
              ? ', and that line is pinned'
              : `, including ${formatNumber(pinned.length)} pinned, shown first`)}
          :
        </p>
        <div className="pushed-out">
          <Excerpt label={`Pushed out of ${path}`} lines={shown.map(toPlainLine)} />
        </div>
      </div>
    );
  });
}

interface FileCostProps {
  readonly file: ChangeCost['files'][number];
  readonly unit: string;
  readonly showsName: boolean;
}

function FileCost({ file, unit, showsName }: FileCostProps): ReactNode {
  const { name, delta, sourceSize, limit, fullness } = file;
  return (
    <>
      <p className={showsName ? 'muted' : 'muted size'}>
        {showsName && `${name}: `}
        {delta === 0
          ? `Still ${formatNumber(sourceSize)} ${unit}`
          : `${formatSigned(delta)} ${unit}, now ${formatNumber(sourceSize)}`}
        {limit !== null && fullness === undefined && `${delta === 0 ? ',' : ''} of ${formatNumber(limit)}`}
      </p>
      {isCutOrDropped(file) ? (
        <FileMeter file={file} />
      ) : (
        limit !== null && <FillMeter used={fullness ?? sourceSize / limit} of={1} label="of its limit is used" />
      )}
    </>
  );
}

/** Compares the agent's main session with and without the changes. */
export function CostCard({ cost, title = 'What it costs at boot' }: { cost: ChangeCost; title?: string }): ReactNode {
  const { unit, tokens, files, pushedOut, broughtBack, cut } = cost;
  const loaded = files.filter(isAttempted);
  const [unloaded] = files;
  return (
    <Section className="card stack cost" title={title}>
      {loaded.map((file) => (
        <FileCost key={file.name} file={file} unit={unit} showsName={loaded.length > 1} />
      ))}
      {cut > 0 && (
        <p>
          {cut === 1 ? 'One of its lines is' : `${formatNumber(cut)} of its lines are`} in the part that is cut, which
          does not reach the prompt.
        </p>
      )}
      <PushedOut lines={pushedOut} />
      {broughtBack.length > 0 && <p>It makes room for {pluralize(broughtBack.length, 'line')} that did not fit.</p>}
      {pushedOut.length + cut === 0 && (
        <p className="muted">
          {tokens !== 0 &&
            `About ${pluralize(Math.abs(tokens), 'token')} ${tokens > 0 ? 'more' : 'fewer'} per session start. `}
          {loaded.length > 0 || tokens !== 0
            ? `${loaded.some(isCutOrDropped) ? 'No further line' : 'Nothing'} is pushed out of the prompt.`
            : `Nothing. ${unloaded?.reason ?? 'This file is not loaded'}.`}
        </p>
      )}
    </Section>
  );
}
