import { SESSION_LABELS } from '../../base/sessions.ts';
import { pluralize } from '../../base/text/format.ts';
import { STOP_OUTCOME_LABELS } from '../preflight/hook-report.ts';
import type { LedgerEvent } from './event.ts';
import { REASON_OUTCOME_LABELS } from './reason-outcome.ts';

export function describeLedgerEvent(event: LedgerEvent): [label: string, text: string] {
  switch (event.kind) {
    case 'deployment':
      return ['Deployment', `Number ${event.number} was applied`];
    case 'boot':
      return [
        'Boot',
        SESSION_LABELS[event.session] +
          (event.verdict ? (event.verdict === 'matches' ? ', as previewed' : ', not as previewed') : ''),
      ];
    case 'retrieval':
      return [
        event.tool === 'search' ? 'Search' : 'Briefing',
        `“${event.query}”: ${pluralize(event.entries.length, 'entry', 'entries')}`,
      ];
    case 'preflight':
      return [event.outcome === 'allow' ? 'Allowed' : STOP_OUTCOME_LABELS[event.outcome], event.action];
    case 'decision':
      return ['Agent decision', event.decision];
    case 'attempt':
      return [
        event.result === 'failed' ? 'Failed' : 'Succeeded',
        event.strategy + (event.detail ? `: ${event.detail}` : ''),
      ];
    case 'checkpoint':
      return ['Checkpoint', `${event.task}: ${event.state}`];
    case 'task':
      return ['Task', [`${event.task}: ${event.state}`, event.question, event.note].filter(Boolean).join('. ')];
    case 'eval':
      return [event.passed ? 'Eval passed' : 'Eval failed', event.name + (event.cause ? `: ${event.cause}` : '')];
    case 'loop':
      return ['Loop', `${event.times} times in a row: ${event.action}`];
    case 'reason':
      return [
        'Your reason',
        `${REASON_OUTCOME_LABELS[event.outcome]}: ${event.reason ?? 'that you undid a rejection'}`,
      ];
    case 'mended':
      return ['Ledger repaired', event.cause];
  }
}
