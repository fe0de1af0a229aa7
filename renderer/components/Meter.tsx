import './meter.css';
import type { ReactNode } from 'react';
import { formatPercent } from '../../shared/base/text/format.ts';
import { mergeRanges, subtractFromRange } from '../../shared/base/text/lines.ts';
import { NEAR_LIMIT_RATIO, type BootFile } from '../../shared/runtimes/common/boot/boot.ts';

/** A bar for a file from start to end: solid where it reaches the prompt, hatched where it is cut. */
export function FileMeter({ file }: { file: BootFile }): ReactNode {
  const cut =
    file.status === 'whole'
      ? []
      : subtractFromRange({ from: 0, to: file.length }, [...file.kept, ...file.rewritten, ...file.removed]);
  const rangesByKind = { kept: file.kept, removed: mergeRanges(file.removed), rewritten: file.rewritten, cut };
  const parts = Object.entries(rangesByKind).flatMap(([kind, ranges]) => ranges.map((range) => ({ ...range, kind })));
  return (
    <div className="meter" role="img" aria-label={`${formatPercent(file.survival)} of ${file.name} is loaded`}>
      {parts
        .toSorted((a, b) => a.from - b.from)
        .map(({ from, to, kind }) => (
          <span
            key={from}
            className={kind}
            style={{ flex: to - from, minWidth: kind === 'cut' && cut.length === 1 ? 3 : 0 }}
          />
        ))}
    </div>
  );
}

/** A bar that fills up as `used` gets closer to `of`. */
export function FillMeter({ used, of, label }: { used: number; of: number; label: string }): ReactNode {
  return (
    <div className="meter" role="img" aria-label={`${formatPercent(used / of)} ${label}`}>
      <span
        className={used / of >= NEAR_LIMIT_RATIO ? 'near-limit' : 'kept'}
        style={{ width: `${Math.min(100, (used / of) * 100)}%` }}
      />
    </div>
  );
}
