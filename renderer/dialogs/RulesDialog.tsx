import './dialogs.css';
import './rules.css';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommandResult } from '../../core/api/commands/table.ts';
import { pluralize } from '../../shared/base/text/format.ts';
import { RULE_LIMITS } from '../../shared/review/rules/labels.ts';
import { describeHeading } from '../../shared/sync/fleet/standing-rule.ts';
import { callCommand } from '../api/client.ts';
import { useAsyncAction, useCommand } from '../api/hooks.ts';
import { UpdateLine } from '../components/UpdateLine.tsx';
import { openFleetDialog } from '../state/dialog.ts';
import { refreshProject, type FleetProject } from '../state/project.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, LinkButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { VisibleText } from '../ui/Excerpt.tsx';
import { Loading, Note, ProblemNote } from '../ui/Note.tsx';
import { Section } from '../ui/Section.tsx';
import { TimeAgo } from '../ui/time.tsx';
import { AddRuleDialog } from './AddRuleDialog.tsx';

type RuleList = CommandResult<'rules.list'>;

function RuleTitle({ rule, detail }: { rule: RuleList['declined'][number]; detail?: string }): ReactNode {
  return (
    <div className="grow">
      <strong>
        Under <VisibleText text={describeHeading(rule.heading)} />
      </strong>
      <p className="muted">
        {rule.agent} · <VisibleText text={rule.file} />
        {detail && ` · ${detail}`}
      </p>
    </div>
  );
}

function RecentDecisions({
  rule,
  onUndo,
}: {
  rule: RuleList['rules'][number];
  onUndo: (action: string) => void;
}): ReactNode {
  return (
    <details className="rule-detail">
      <summary>What it accepted last</summary>
      <ul>
        {rule.recent.map(({ action, time, updates, undone }) => (
          <li key={action}>
            <div className="grow">
              {updates.map((update, index) => (
                <UpdateLine key={index} update={update} />
              ))}
            </div>
            <span className="muted">
              <TimeAgo time={time} />
            </span>
            {undone ? <Badge tone="grey">Undone</Badge> : <LinkButton onClick={() => onUndo(action)}>Undo</LinkButton>}
          </li>
        ))}
      </ul>
    </details>
  );
}

function RulesDialog({ fleet: { root, revision, members } }: { fleet: FleetProject }): ReactNode {
  const { result, problem } = useCommand('rules.list', { root }, revision);
  const action = useAsyncAction();
  const run = (work: () => Promise<unknown>): void => {
    if (!action.busy) action.run(() => work().then(refreshProject));
  };
  const add = (id: string): void => run(() => callCommand('rules.add', { root, rule: id }));
  const revoke = (id: string): void => run(() => callCommand('rules.revoke', { root, id }));
  const addButton = (): ReactNode => (
    <Button icon={Plus} disabled={members.length === 0} onClick={openAddRuleDialog}>
      Add a rule…
    </Button>
  );
  return (
    <Dialog title="Standing rules" wide aside={addButton}>
      <p className="muted">A rule accepts number and date updates under one heading, without asking. {RULE_LIMITS}</p>
      <Loading title="Reading the rules…" result={result} problem={problem} />
      {action.problem && <ProblemNote problem={action.problem} />}
      {result?.rules.length === 0 && (
        <p>There are no rules. Steward offers one when you keep accepting updates under one heading.</p>
      )}
      {result?.rules[0] && (
        <ul className="records" aria-label="Rules">
          {result.rules.map((rule) => (
            <li key={rule.id}>
              <RuleTitle
                rule={rule}
                detail={`${rule.taken > 0 ? pluralize(rule.taken, 'update') : 'nothing'} accepted`}
              />
              <Button onClick={() => revoke(rule.id)}>Revoke</Button>
              {rule.problem && (
                <div className="rule-detail">
                  <Note tone="amber">
                    It accepts nothing now. <VisibleText text={rule.problem} />
                  </Note>
                </div>
              )}
              {rule.recent.length > 0 && (
                <RecentDecisions rule={rule} onUndo={(id) => run(() => callCommand('fleet.undo', { root, id }))} />
              )}
            </li>
          ))}
        </ul>
      )}
      {result?.offers[0] && (
        <Section title="Offered" className="rule-group">
          <ul className="records">
            {result.offers.map((offer) => (
              <li key={offer.id}>
                <RuleTitle
                  rule={offer}
                  detail={`${offer.sections > 1 ? `${pluralize(offer.sections, 'section')} · ` : ''}you accepted updates on ${pluralize(offer.occasions, 'occasion')}`}
                />
                <Button onClick={() => add(offer.id)}>Add the rule</Button>
                <Button look="quiet" onClick={() => revoke(offer.id)}>
                  Decline
                </Button>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {result?.declined[0] && (
        <Section title="Declined or revoked" className="rule-group">
          <ul className="records">
            {result.declined.map((rule) => (
              <li key={rule.id}>
                <RuleTitle rule={rule} detail="not offered again" />
                <Button onClick={() => add(rule.id)}>Add the rule</Button>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </Dialog>
  );
}

export const openRulesDialog = (): void => openFleetDialog((fleet) => <RulesDialog fleet={fleet} />);

const openAddRuleDialog = (): void =>
  openFleetDialog((fleet) => <AddRuleDialog fleet={fleet} onClose={openRulesDialog} />);
