import type { ReactNode } from 'react';
import { groupBy } from '../../../shared/base/group-by.ts';
import type { Appraised } from '../../../shared/sync/steward/change.ts';
import { FLAG_WORDS, type Flag } from '../../../shared/sync/steward/flag.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { Excerpt } from '../../ui/Excerpt.tsx';

const toneOf = (flag: Flag): Tone =>
  ['wipe', 'secret', 'evicts-pin', 'changes-pin', 'hidden-text'].includes(flag) ? 'red' : 'amber';

/** The riskiest flag by name, and how many more there are. */
export function FlagBadge({ flags: [flag, ...more] }: { flags: readonly Flag[] }): ReactNode {
  return (
    flag && (
      <Badge tone={toneOf(flag)} title={[flag, ...more].map((each) => FLAG_WORDS[each].label).join(', ')}>
        {FLAG_WORDS[flag].label}
        {more.length > 0 && ` +${more.length}`}
      </Badge>
    )
  );
}

export function EvidenceCards({ change }: { change: Appraised }): ReactNode {
  return [...groupBy(change.evidence, (each) => each.flag)].map(([flag, evidence]) => (
    <section key={flag} className="card stack evidence" aria-label={FLAG_WORDS[flag].label}>
      <div className="cluster">
        <h2 className="grow">{FLAG_WORDS[flag].title}</h2>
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
              label={`The evidence for ${FLAG_WORDS[flag].label}`}
              lines={[{ mark: 'same', spans: quote, line }]}
            />
          )}
        </div>
      ))}
    </section>
  ));
}
