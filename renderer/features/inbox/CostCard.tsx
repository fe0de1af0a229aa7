import type { ReactNode } from 'react';
import { groupBy } from '../../../shared/base/group-by.ts';
import { count, number, signed } from '../../../shared/base/text/wording.ts';
import type { BootLine, ChangeCost } from '../../../shared/review/inbox/cost.ts';
import { isLosing, isTried } from '../../../shared/runtimes/common/boot/boot.ts';
import { FileMeter, FillMeter } from '../../components/Meter.tsx';
import { Excerpt, plainLine } from '../../ui/Excerpt.tsx';

function PushedOut({ lines }: { lines: readonly BootLine[] }): ReactNode {
  return [...groupBy(lines, (line) => line.path)].map(([path, own]) => {
    const pinned = own.filter((line) => line.pinned);
    const shown = [...pinned, ...own.filter((line) => !line.pinned)];
    return (
      <div key={path} className="stack">
        <p>
          It pushes {count(own.length, 'line')} of {path} out of the boot
          {pinned.length > 0 &&
            (own.length === 1 ? ', a pinned one' : `, ${number(pinned.length)} of them pinned and shown first`)}
          :
        </p>
        <div className="pushed-out">
          <Excerpt label={`Pushed out of ${path}`} lines={shown.map(plainLine)} />
        </div>
      </div>
    );
  });
}

function FileCost({
  file,
  unit,
  named,
}: {
  file: ChangeCost['files'][number];
  unit: string;
  named: boolean;
}): ReactNode {
  const { name, delta, written, limit, fullness } = file;
  return (
    <>
      <p className={named ? 'muted' : 'muted size'}>
        {named && `${name}: `}
        {delta === 0 ? `Still ${number(written)} ${unit}` : `${signed(delta)} ${unit}, to ${number(written)}`}
        {limit !== null && fullness === undefined && `${delta === 0 ? ',' : ''} of ${number(limit)}`}
      </p>
      {isLosing(file) ? (
        <FileMeter file={file} />
      ) : (
        limit !== null && <FillMeter used={fullness ?? written / limit} of={1} label="of its limit is used" />
      )}
    </>
  );
}

/** The agent's main session with the changes accepted, beside the same with them rejected. */
export function CostCard({ cost, title = 'What it costs at boot' }: { cost: ChangeCost; title?: string }): ReactNode {
  const { unit, tokens, files, pushedOut, broughtBack, cut } = cost;
  const loaded = files.filter(isTried);
  const [unloaded] = files;
  return (
    <section className="card stack cost" aria-label={title}>
      <h2>{title}</h2>
      {loaded.map((file) => (
        <FileCost key={file.name} file={file} unit={unit} named={loaded.length > 1} />
      ))}
      {cut > 0 && (
        <p>
          {cut === 1 ? 'Its line lies' : `${number(cut)} of its lines lie`} in the part that is cut, which the agent
          does not read when it wakes.
        </p>
      )}
      <PushedOut lines={pushedOut} />
      {broughtBack.length > 0 && <p>It makes room for {count(broughtBack.length, 'line')} that did not fit.</p>}
      {pushedOut.length + cut === 0 && (
        <p className="muted">
          {tokens !== 0 &&
            `About ${count(Math.abs(tokens), 'token')} ${tokens > 0 ? 'more' : 'fewer'} at every start. `}
          {loaded.length > 0 || tokens !== 0
            ? `${loaded.some(isLosing) ? 'No further line' : 'Nothing'} is pushed out.`
            : `Nothing. ${unloaded?.reason ?? 'This file is not loaded'}.`}
        </p>
      )}
    </section>
  );
}
