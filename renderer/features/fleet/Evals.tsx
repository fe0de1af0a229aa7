import { FlaskConical, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { durationWords } from '../../../shared/base/text/time.ts';
import { commandLine, everyMs, KIND_WORDS, kindOf, RANK_WORDS, RANKS } from '../../../shared/documents/evals/eval.ts';
import { CHECK_WORDS } from '../../../shared/documents/evals/verdict.ts';
import { openEvalDialog } from '../../dialogs/EvalDialog.tsx';
import type { Fleet } from '../../state/project.ts';
import { go } from '../../state/route.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { CheckBadge } from './EvalResults.tsx';

/** All of the fleet's, by rank. */
export function Evals({ fleet: { evals, members } }: { fleet: Fleet }): ReactNode {
  if (evals.length === 0) {
    return (
      <Empty icon={FlaskConical} title="Nothing shows yet that your agents work">
        <p>
          A process can be up while its agent is deaf, or has lost a fact. An eval asks it a question, sends it a
          message or checks its output, on a schedule and after each deployment.
        </p>
        {members.length > 0 && (
          <Button look="primary" icon={Plus} onClick={() => openEvalDialog()}>
            Add the first
          </Button>
        )}
      </Empty>
    );
  }
  return (
    <div className="page">
      {RANKS.filter((rank) => evals.some((it) => it.rank === rank)).map((rank) => (
        <section key={rank} aria-label={RANK_WORDS[rank].label}>
          <h2>
            {RANK_WORDS[rank].label} <span className="muted rank-meaning">{RANK_WORDS[rank].meaning}</span>
          </h2>
          <ul className="records">
            {evals
              .filter((it) => it.rank === rank)
              .map((it) => {
                const checks = members.flatMap(({ name, health }) =>
                  health.evals.flatMap((each) => (each.name === it.name ? { agent: name, state: each.state } : [])),
                );
                return (
                  <li key={it.name}>
                    <div className="grow">
                      <strong>{it.name}</strong>
                      <p className="muted">
                        {KIND_WORDS[kindOf(it)]} · every {durationWords(everyMs(it))} ·{' '}
                        <code>{it.file ?? commandLine(it.run)}</code>
                      </p>
                    </div>
                    <div className="cluster toggles">
                      {checks.length === 0 && <Badge tone="amber">Runs on no agent</Badge>}
                      {checks.map(({ agent, state }) => (
                        <button key={agent} type="button" onClick={() => go({ view: 'agent', member: agent })}>
                          <CheckBadge state={state} label={`${agent}: ${CHECK_WORDS[state].toLowerCase()}`} />
                        </button>
                      ))}
                      <Button
                        look="quiet"
                        icon={Pencil}
                        aria-label={`Edit ${it.name}`}
                        onClick={() => openEvalDialog({ name: it.name })}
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
