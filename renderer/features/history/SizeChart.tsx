import type { ReactNode } from 'react';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import type { HistoryVersion } from '../../../shared/review/history/version.ts';
import { formatLocalDate } from '../../ui/time.tsx';

interface Props {
  /** Newest first. */
  readonly versions: readonly HistoryVersion[];
  readonly limit: number | undefined;
  readonly unit: string;
  readonly current: HistoryVersion;
  readonly onSelect: (version: HistoryVersion) => void;
}

const getVersionSize = ({ files }: HistoryVersion): number => files[0]?.size ?? 0;

/** A bar for each version, oldest first. The part above the limit line did not reach the agent. */
export function SizeChart({ versions, limit, unit, current, onSelect }: Props): ReactNode {
  const top = Math.max(1, limit ?? 0, ...versions.map(getVersionSize)) * 1.08;
  const share = (size: number): string => `${(size / top) * 100}%`;
  const over = versions.filter((version) => getVersionSize(version) > (limit ?? Infinity)).length;
  return (
    <section className="card stack" aria-label="Size over time">
      <div className="cluster">
        <h2 className="grow">Size at each version</h2>
        <span className="muted">
          {formatNumber(getVersionSize(current))} {unit}
          {limit !== undefined && `, with a current limit of ${formatNumber(limit)}`}
          {over > 0 && ` · ${formatNumber(over)} of ${pluralize(versions.length, 'version')} over the limit`}
        </span>
      </div>
      {/* Keyboard users reach the same versions in the list below. */}
      <div className="size-chart" aria-hidden>
        {versions.toReversed().map((version) => (
          <button
            key={version.id}
            type="button"
            tabIndex={-1}
            className={version === current ? 'current' : ''}
            title={`${formatLocalDate(version.time)}: ${formatNumber(getVersionSize(version))} ${unit}`}
            onClick={() => onSelect(version)}
          >
            {version.files[0]?.wipe && <span className="wiped">▼</span>}
            <span
              className="over"
              style={{ height: share(Math.max(0, getVersionSize(version) - (limit ?? Infinity))) }}
            />
            <span
              className={version.files[0]?.isNote ? 'within noted' : 'within'}
              style={{ height: share(Math.min(getVersionSize(version), limit ?? Infinity)) }}
            />
          </button>
        ))}
        {limit !== undefined && (
          <span className="limit" style={{ bottom: share(limit) }}>
            limit
          </span>
        )}
      </div>
      <p className="cluster muted">
        <span className="grow">{formatLocalDate(versions.at(-1)?.time ?? current.time)}</span>
        <span>{formatLocalDate(versions[0]?.time ?? current.time)}</span>
      </p>
    </section>
  );
}
