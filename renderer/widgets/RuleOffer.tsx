import './rule-offer.css';
import type { ReactNode } from 'react';
import { describeOffer, RULE_LIMITS } from '../../shared/review/rules/labels.ts';
import { useAsyncAction, useCommand } from '../api/hooks.ts';
import { UpdateLine } from '../components/UpdateLine.tsx';
import { openRulesDialog } from '../dialogs/RulesDialog.tsx';
import { callWithUndo, type FleetProject } from '../state/project.ts';
import { Button, LinkButton } from '../ui/Button.tsx';
import { VisibleText } from '../ui/Excerpt.tsx';
import { ProblemNote } from '../ui/Note.tsx';

interface Props {
  readonly fleet: FleetProject;
  /** Limits the offers to one agent. */
  readonly agent?: string | undefined;
}

/** Offers one standing rule at a time. It shows nothing if there is no offer. */
export function RuleOffer({ fleet: { root, revision }, agent }: Props): ReactNode {
  const { result } = useCommand('rules.offers', { root }, revision);
  const { busy, problem, run } = useAsyncAction();
  const offer = result?.offers.find((each) => each.agent === (agent ?? each.agent));
  if (!offer) return null;
  const add = (): Promise<void> =>
    callWithUndo('rules.add', { root, rule: offer.id }, 'The rule applies from the next pull.');
  const decline = (): Promise<void> =>
    callWithUndo('rules.revoke', { root, id: offer.id }, 'This rule will not be offered again.');
  return (
    <section className="card stack rule-offer" aria-label="Offer of a standing rule">
      <p>
        <strong>Accept these updates without asking?</strong> <VisibleText text={describeOffer(offer)} />
      </p>
      <blockquote>
        <UpdateLine update={offer.example} />
      </blockquote>
      <p className="muted">{RULE_LIMITS}</p>
      {problem && <ProblemNote problem={problem} />}
      <div className="cluster">
        <Button busy={busy} onClick={() => run(add)}>
          Add the rule
        </Button>
        <Button look="quiet" disabled={busy} onClick={() => run(decline)}>
          Keep asking
        </Button>
        <LinkButton onClick={openRulesDialog}>All rules…</LinkButton>
      </div>
    </section>
  );
}
