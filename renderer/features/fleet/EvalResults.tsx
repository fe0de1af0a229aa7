import { Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentMember } from '../../../core/api/project/view.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { formatDuration } from '../../../shared/base/text/time.ts';
import { EVAL_RANK_LABELS } from '../../../shared/documents/evals/eval.ts';
import { describeRegression, EVAL_STATE_LABELS, type EvalSummary } from '../../../shared/documents/evals/summary.ts';
import { correctForSkew } from '../../../shared/monitoring/status/health.ts';
import { openEvalDialog } from '../../dialogs/EvalDialog.tsx';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { TimeAgo } from '../../ui/time.tsx';

const TONES: Partial<Record<EvalSummary['state'], Tone>> = {
  fails: 'red',
  overdue: 'amber',
  'not-allowed': 'amber',
  passes: 'green',
};

export function EvalBadge({ state, label }: Pick<EvalSummary, 'state' | 'label'>): ReactNode {
  return <Badge tone={TONES[state] ?? 'grey'}>{label}</Badge>;
}

/** One agent's eval results, with the highest rank first. */
export function EvalResults({ member: { name: agent, health } }: { member: AgentMember }): ReactNode {
  return (
    <section aria-label="Evals">
      <div className="cluster">
        <h2 className="grow">Evals</h2>
        <Button icon={Plus} onClick={() => openEvalDialog({ agent })}>
          Add an eval
        </Button>
      </div>
      {health.evals.length === 0 && <p className="muted">This agent has no evals, so nothing tests that it works.</p>}
      <ul className="records">
        {health.evals.map(({ name, rank, state, result }) => (
          <li key={name}>
            <span className="lead">
              <EvalBadge state={state} label={EVAL_STATE_LABELS[state]} />
            </span>
            <div className="grow">
              <strong>{name}</strong>
              <p className="muted">
                {EVAL_RANK_LABELS[rank].label}
                {result && (
                  <>
                    {' '}
                    · ran <TimeAgo time={correctForSkew(result.time, health.skewMs)} />, at deployment{' '}
                    {result.deployment}, in {formatDuration(result.ms)}
                  </>
                )}
              </p>
              {result?.cause && (
                <p>
                  {result.cause} {result.regression && describeRegression(result.regression)}
                </p>
              )}
              {result?.output && (
                <p className="printed">
                  <code>{result.output}</code>
                </p>
              )}
            </div>
            <div className="cluster">
              {result && (
                <span
                  className="runs"
                  role="img"
                  aria-label={`${result.runs.filter(Boolean).length} of its last ${pluralize(result.runs.length, 'run')} passed`}
                >
                  {result.runs.map((passed, at) => (
                    <i key={at} className={passed ? 'passed' : ''} />
                  ))}
                </span>
              )}
              <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => openEvalDialog({ name })} />
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
