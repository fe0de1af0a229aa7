import type { ReactNode } from 'react';
import type { AgentReplay } from '../../../core/fleet/memory/replay.ts';
import { describeLedgerEvent } from '../../../shared/documents/ledger/describe.ts';
import type { LedgerEvent } from '../../../shared/documents/ledger/event.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { Timestamp } from '../../ui/time.tsx';
import { CitedLine } from './DecisionCard.tsx';

function getEventTone(event: LedgerEvent): Tone {
  if (event.kind === 'attempt') return event.result === 'failed' ? 'red' : 'green';
  if (event.kind === 'preflight' && event.outcome !== 'allow') return event.outcome === 'block' ? 'red' : 'amber';
  return event.kind === 'loop' || event.kind === 'mended' ? 'amber' : 'grey';
}

interface Props {
  readonly replay: AgentReplay;
  readonly onGoTo: (time: string) => void;
}

export function LedgerEvents({ replay: { events, since }, onGoTo }: Props): ReactNode {
  return (
    <table className="table flush events" aria-label="What led up to it">
      <tbody>
        {events.map(({ time, event }, at) => {
          const [label, text] = describeLedgerEvent(event);
          const entries = event.kind === 'retrieval' ? event.entries : [];
          return (
            <tr key={`${time} ${at}`}>
              <td>
                <LinkButton title="Replay this moment" onClick={() => onGoTo(time)}>
                  <Timestamp time={time} />
                </LinkButton>
              </td>
              <td>
                <Badge tone={getEventTone(event)}>{label}</Badge>
              </td>
              <td className="text">
                {entries.length === 0 ? (
                  text
                ) : (
                  <details open={at === events.findIndex((each) => each.event.kind === 'retrieval')}>
                    <summary>{text}</summary>
                    <ul>
                      {entries.map((cited, index) => (
                        <CitedLine key={index} cited={cited} since={since[cited.id]} />
                      ))}
                    </ul>
                  </details>
                )}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
