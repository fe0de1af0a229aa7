import type { ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { FLAG_LABELS, type ChangeFlag } from '../../../shared/sync/steward/flag.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { Excerpt } from '../../ui/Excerpt.tsx';

const getFlagTone = (flag: ChangeFlag): Tone =>
  ['wipe', 'secret', 'evicts-pin', 'changes-pin', 'hidden-text'].includes(flag) ? 'red' : 'amber';

/** The most serious flag, and the number of other flags. */
export function FlagBadge({ flags: [flag, ...more] }: { flags: readonly ChangeFlag[] }): ReactNode {
  return (
    flag && (
      <Badge tone={getFlagTone(flag)} title={[flag, ...more].map((each) => FLAG_LABELS[each].label).join(', ')}>
        {FLAG_LABELS[flag].label}
        {more.length > 0 && ` +${more.length}`}
      </Badge>
    )
  );
}

export function EvidenceCards({ change }: { change: AnnotatedChange }): ReactNode {
  return [...groupBy(change.evidence, (each) => each.flag)].map(([flag, evidence]) => (
    <section key={flag} className="card stack evidence" aria-label={FLAG_LABELS[flag].label}>
      <div className="cluster">
        <h2 className="grow">{FLAG_LABELS[flag].title}</h2>
        <FlagBadge flags={[flag]} />
      </div>
      {evidence.map(({ reason, quote, path, line }, index) => (
        <div key={index}>
          <p className="cluster">
            <span className="grow">{reason}</span>
            {path && <span className="muted">{path}</span>}
          </p>
          {quote && (
            <Excerpt
              label={`The evidence for ${FLAG_LABELS[flag].label}`}
              lines={[{ mark: 'same', spans: quote, line }]}
            />
          )}
        </div>
      ))}
    </section>
  ));
}
