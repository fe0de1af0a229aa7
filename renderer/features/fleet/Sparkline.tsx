import './status.css';
import type { ReactNode } from 'react';
import type { ReportedStatus } from '../../../shared/documents/status/status.ts';

export type TrendMetric = Exclude<keyof ReportedStatus['days'][number], 'day'>;

interface Props {
  readonly days: ReportedStatus['days'];
  readonly metric: TrendMetric;
  readonly width: number;
  readonly height: number;
  /** The alert's threshold, drawn as a line. */
  readonly limit?: number | undefined;
}

/** The y-axis starts at zero and the x-axis is time, so days without a report keep their width. The numbers are shown beside it. */
export function Sparkline({ days, metric, width, height, limit }: Props): ReactNode {
  const points = days.flatMap((each) =>
    each[metric] === undefined ? [] : { time: Date.parse(each.day), value: each[metric] },
  );
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first === last) return null;
  const maxValue = Math.max(...points.map(({ value }) => value));
  const shownLimit = limit !== undefined && limit < maxValue * 4 ? limit : undefined;
  const getY = (value: number): number =>
    height - 2 - (value / (Math.max(maxValue, shownLimit ?? 0) || 1)) * (height - 4);
  return (
    <svg
      className="sparkline"
      viewBox={`0 0 ${width} ${height}`}
      width={width}
      height={height}
      preserveAspectRatio="none"
      aria-hidden
    >
      {shownLimit !== undefined && <line x2={width} y1={getY(shownLimit)} y2={getY(shownLimit)} />}
      <polyline
        points={points
          .map(({ time, value }) => `${((time - first.time) / (last.time - first.time)) * width},${getY(value)}`)
          .join(' ')}
      />
    </svg>
  );
}
