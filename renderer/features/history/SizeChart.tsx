import type { ReactNode } from 'react';
import { number } from '../../../shared/base/text/wording.ts';
import type { Version } from '../../../shared/review/history/version.ts';
import { dateOf } from '../../ui/Ago.tsx';

interface Props {
  /** Newest first. */
  readonly versions: readonly Version[];
  readonly limit: number | undefined;
  readonly unit: string;
  readonly current: Version;
  readonly onSelect: (version: Version) => void;
}

const sizeOf = ({ files }: Version): number => files[0]?.size ?? 0;

/** A bar for each version, oldest first. What stands above the limit's line did not reach the agent. */
export function SizeChart({ versions, limit, unit, current, onSelect }: Props): ReactNode {
  const top = Math.max(1, limit ?? 0, ...versions.map(sizeOf)) * 1.08;
  const share = (size: number): string => `${(size / top) * 100}%`;
  const over = versions.filter((version) => sizeOf(version) > (limit ?? Infinity)).length;
  return (
    <section className="card stack" aria-label="Size over time">
      <div className="cluster">
        <h2 className="grow">Size at each version</h2>
        <span className="muted">
          {number(sizeOf(current))} {unit}
          {limit !== undefined && `, against today’s limit of ${number(limit)}`}
          {over > 0 && ` · ${number(over)} of ${number(versions.length)} over it`}
        </span>
      </div>
      {/* The list below has the same versions for the keyboard. */}
      <div className="size-chart" aria-hidden>
        {versions.toReversed().map((version) => (
          <button
            key={version.id}
            type="button"
            tabIndex={-1}
            className={version === current ? 'current' : ''}
            title={`${dateOf(version.time)}: ${number(sizeOf(version))} ${unit}`}
            onClick={() => onSelect(version)}
          >
            {version.files[0]?.wipe && <span className="wiped">▼</span>}
            <span className="over" style={{ height: share(Math.max(0, sizeOf(version) - (limit ?? Infinity))) }} />
            <span className="within" style={{ height: share(Math.min(sizeOf(version), limit ?? Infinity)) }} />
          </button>
        ))}
        {limit !== undefined && (
          <span className="limit" style={{ bottom: share(limit) }}>
            limit
          </span>
        )}
      </div>
      <p className="cluster muted">
        <span className="grow">{dateOf(versions.at(-1)?.time ?? current.time)}</span>
        <span>{dateOf(versions[0]?.time ?? current.time)}</span>
      </p>
    </section>
  );
}
