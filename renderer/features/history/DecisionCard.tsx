import type { PropsWithChildren, ReactNode } from 'react';
import type { CheckedAgentDecision } from '../../../core/fleet/memory/agent-decisions.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import type { CitedEntry } from '../../../shared/documents/ledger/event.ts';
import { formatCitationSource, type CitationState } from '../../../shared/review/memory/search-result.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Timestamp } from '../../ui/time.tsx';

/** An entry as the agent saw it, with a badge if it has changed since. */
export function CitedLine({ cited, since }: { cited: CitedEntry; since: CitationState | undefined }): ReactNode {
  return (
    <li className="quoted">
      {cited.text} <span className="muted">{formatCitationSource(cited)}</span>{' '}
      {since === 'changed' && <Badge tone="amber">Changed since</Badge>}
      {since === 'rejected' && <Badge tone="red">Rejected since</Badge>}
    </li>
  );
}

/** `children` are the card's buttons. */
export function DecisionCard({ decision, children }: PropsWithChildren<{ decision: CheckedAgentDecision }>): ReactNode {
  const { agent, task, time, reasoning, restsOn, isInferred, constraints, isShaken, supersededBy, isShared } = decision;
  const sources = decision.evidence.filter((each) => !restsOn.some(({ id }) => id === each));
  const shown = isInferred ? restsOn.filter(({ since }, at) => at < 3 || since !== 'stands') : restsOn;
  return (
    <article className="card stack wrapped decision" aria-label={decision.decision}>
      <div className="cluster">
        <div className="grow">
          <h3>{decision.decision}</h3>
          <p className="muted">
            {agent}, on “{task}” · <Timestamp time={time} />
          </p>
        </div>
        {isShaken && <Badge tone="amber">Cites outdated text</Badge>}
        {supersededBy && <Badge tone="grey">Superseded</Badge>}
        {isShared && <Badge tone={supersededBy ? 'amber' : 'green'}>{supersededBy ? 'Still shared' : 'Shared'}</Badge>}
        {children}
      </div>
      <p>{reasoning}</p>
      {shown.length > 0 && (
        <div>
          <h4 className="label">{isInferred ? 'It cited nothing, but had just read' : 'Based on'}</h4>
          <ul>
            {shown.map((cited) => (
              <CitedLine key={cited.id} cited={cited} since={cited.since} />
            ))}
          </ul>
        </div>
      )}
      {sources.length > 0 && <p className="muted">Evidence: {sources.join('; ')}</p>}
      {constraints.length > 0 && (
        <p className="muted">It checked {formatList(constraints.map((title) => `“${title}”`))}.</p>
      )}
    </article>
  );
}
