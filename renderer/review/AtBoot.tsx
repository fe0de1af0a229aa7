import type { ReactNode } from 'react';
import { fileIn, isLosing, isTried } from '../../shared/boot/boot.ts';
import { lineFates } from '../../shared/boot/coverage.ts';
import type { Change } from '../../shared/review/change.ts';
import { lineTexts } from '../../shared/text/lines.ts';
import { number } from '../../shared/text/wording.ts';
import { FileMeter, FillMeter } from '../boot/Meter.tsx';
import { mainBootOf } from '../boot/outlook.ts';
import { StatusBadge, statusOf } from '../boot/status.tsx';
import type { Member } from '../project/store.ts';

/** Where the change's file stands in the agent's main session, and whether the agent reads the new lines at all. */
export function AtBoot({ member, change }: { member: Member; change: Change }): ReactNode {
  const outlook = mainBootOf(member.subject);
  const file = fileIn(outlook.boot, change.path);
  if (!file || file.status === 'missing') return null;
  const text = outlook.forecast.source.files[file.name] ?? '';
  const fates = lineFates(text, text, file);
  const isCut =
    !change.held && lineTexts(text).some((line, at) => fates[at]?.fate === 'cut' && change.added.includes(line));

  return (
    <section className="card stack" aria-label="At boot">
      <div className="cluster">
        <h2>{change.path} at boot</h2>
        <StatusBadge status={statusOf(outlook, file.name)} />
        <span className="grow" />
        {file.limit !== null && (
          <span className="muted">
            {number(file.written)} {outlook.forecast.profile.unit}, of {number(file.limit)}
          </span>
        )}
      </div>
      {isLosing(file) && <FileMeter file={file} />}
      {file.status === 'whole' && file.limit !== null && (
        <FillMeter used={file.fullness ?? file.written / file.limit} of={1} label="of its limit is used" />
      )}
      {isCut ? (
        <p>This change lies in the part that is cut, so the agent does not read it when it wakes.</p>
      ) : (
        !isTried(file) && <p className="muted">{file.reason}.</p>
      )}
    </section>
  );
}
