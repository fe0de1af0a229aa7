import { FlaskConical, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration } from '../../../shared/base/text/time.ts';
import {
  EVAL_KIND_LABELS,
  EVAL_RANK_LABELS,
  EVAL_RANKS,
  formatEvalCommand,
  getEvalIntervalMs,
  getEvalKind,
} from '../../../shared/documents/evals/eval.ts';
import { EVAL_STATE_LABELS } from '../../../shared/documents/evals/summary.ts';
import { openEvalDialog } from '../../dialogs/EvalDialog.tsx';
import type { FleetProject } from '../../state/project.ts';
import { navigate } from '../../state/route.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { EvalBadge } from './EvalResults.tsx';

/** All evals of the fleet, grouped by rank. */
export function EvalList({ fleet: { evals, members } }: { fleet: FleetProject }): ReactNode {
  if (evals.length === 0) {
    return (
      <EmptyState icon={FlaskConical} title="No evals yet">
        <p>
          An agent’s process can be running while the agent does not respond, or has lost a fact. An eval asks it a
          question, sends it a message or checks its output, on a schedule and after each deployment.
        </p>
        {members.length > 0 && (
          <Button look="primary" icon={Plus} onClick={() => openEvalDialog()}>
            Add the first eval
          </Button>
        )}
      </EmptyState>
    );
  }
  return (
    <div className="page">
      {EVAL_RANKS.filter((rank) => evals.some((test) => test.rank === rank)).map((rank) => (
        <section key={rank} aria-label={EVAL_RANK_LABELS[rank].label}>
          <h2>
            {EVAL_RANK_LABELS[rank].label} <span className="muted rank-meaning">{EVAL_RANK_LABELS[rank].meaning}</span>
          </h2>
          <ul className="records">
            {evals
              .filter((test) => test.rank === rank)
              .map((test) => {
                const checks = members.flatMap(({ name, health }) =>
                  health.evals.flatMap((each) => (each.name === test.name ? { agent: name, state: each.state } : [])),
                );
                return (
                  <li key={test.name}>
                    <div className="grow">
                      <strong>{test.name}</strong>
                      <p className="muted">
                        {EVAL_KIND_LABELS[getEvalKind(test)]} · every {formatDuration(getEvalIntervalMs(test))} ·{' '}
                        <code>{test.file ?? formatEvalCommand(test.run)}</code>
                      </p>
                    </div>
                    <div className="cluster toggles">
                      {checks.length === 0 && <Badge tone="amber">Runs on no agent</Badge>}
                      {checks.map(({ agent, state }) => (
                        <button key={agent} type="button" onClick={() => navigate({ view: 'agent', member: agent })}>
                          <EvalBadge state={state} label={`${agent}: ${EVAL_STATE_LABELS[state].toLowerCase()}`} />
                        </button>
                      ))}
                      <IconButton
                        icon={Pencil}
                        label={`Edit ${test.name}`}
                        onClick={() => openEvalDialog({ name: test.name })}
                      />
                    </div>
                  </li>
                );
              })}
          </ul>
        </section>
      ))}
    </div>
  );
}
