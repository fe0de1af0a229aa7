import type { ReactNode } from 'react';
import type { Replay } from '../../../core/fleet/memory/replay.ts';
import type { LedgerEvent } from '../../../shared/documents/ledger/event.ts';
import { eventWords } from '../../../shared/documents/ledger/words.ts';
import { When } from '../../ui/Ago.tsx';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { CitedLine } from './DecisionCard.tsx';

function toneOf(event: LedgerEvent): Tone {
  if (event.kind === 'attempt') return event.result === 'failed' ? 'red' : 'green';
  if (event.kind === 'preflight' && event.outcome !== 'allow') return event.outcome === 'block' ? 'red' : 'amber';
  return event.kind === 'loop' || event.kind === 'mended' ? 'amber' : 'grey';
}

export function Events({
  replay: { events, since },
  onGoTo,
}: {
  replay: Replay;
  onGoTo: (time: string) => void;
}): ReactNode {
  return (
    <table className="table events" aria-label="What led up to it">
      <tbody>
        {events.map(({ time, event }, at) => {
          const [label, text] = eventWords(event);
          const entries = event.kind === 'retrieval' ? event.entries : [];
          return (
            <tr key={`${time} ${at}`}>
              <td>
                <LinkButton title="Replay this moment" onClick={() => onGoTo(time)}>
                  <When time={time} />
                </LinkButton>
              </td>
              <td>
                <Badge tone={toneOf(event)}>{label}</Badge>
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
