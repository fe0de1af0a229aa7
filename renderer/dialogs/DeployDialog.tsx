import './plan.css';
import { useState, type ReactNode } from 'react';
import type { CommandResult } from '../../core/api/commands/table.ts';
import { formatShortList, pluralize } from '../../shared/base/text/format.ts';
import { byName } from '../../shared/base/text/sort.ts';
import { describeFleetMerge } from '../../shared/preview/deploy/delivery.ts';
import { getPlanVersion } from '../../shared/preview/deploy/version.ts';
import { callCommand } from '../api/client.ts';
import { DeliveryBadge } from '../components/DeliveryBadge.tsx';
import { useApp } from '../state/app.ts';
import { openFleetDialog } from '../state/dialog.ts';
import { useUnsavedPaths } from '../state/files.ts';
import { refreshProject, type FleetProject } from '../state/project.ts';
import { runEvalsAndNotify, useSync } from '../state/sync.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, LinkButton, RowButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Choice } from '../ui/Field.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { AgentPlanView, type DeployPlanEntry } from './AgentPlanView.tsx';
import { openFitDialog } from './FitDialog.tsx';
import { openInviteDialog } from './InviteDialog.tsx';
import { openKeyDialog } from './KeyDialog.tsx';
import { useDeployPlan } from './use-deploy-plan.ts';

type Result = CommandResult<'sync.deploy'>;

function summarizePlan({ files, decisions }: DeployPlanEntry): string {
  if (files.length > 0) return pluralize(files.length, 'file');
  return decisions > 0 ? pluralize(decisions, 'decision') : 'no change';
}

function DeployResultDialog({ fleet, result }: { fleet: FleetProject; result: Result }): ReactNode {
  function renderDetail({ name, state, sent, failed, reachable, reasons }: Result['agents'][number]): ReactNode {
    if (!reachable) return 'The fleet has no remote.';
    if (failed) return 'Fix the problem above, then deploy again.';
    if (state !== 'sent')
      return reasons.join(' ') || (sent ? 'Its machine has confirmed it.' : 'It was already up to date.');
    const health = fleet.members.find((member) => member.name === name)?.health;
    if (health?.isSilent) return 'Its machine has not synced recently. It gets this when it syncs again.';
    if (health?.heardAt) return 'Its machine gets this at its next sync.';
    return (
      <span className="cluster">
        <span className="grow">No machine has joined yet.</span>
        <Button onClick={() => openInviteDialog(name)}>Invite…</Button>
      </span>
    );
  }
  return (
    <Dialog
      title={result.problems.length > 0 ? 'Deployed, with problems' : 'Deployed'}
      wide={result.agents.some(({ reasons }) => reasons.length > 0)}
    >
      {describeFleetMerge(result) && <Note tone="amber">{describeFleetMerge(result)}</Note>}
      {result.problems.map((problem) => (
        <ProblemNote key={`${problem.agent} ${problem.message}`} problem={problem} />
      ))}
      <table className="table flush outcome">
        <tbody>
          {result.agents.toSorted(byName).map((agent) => (
            <tr key={agent.name}>
              <td>
                <strong className="wrapped">{agent.name}</strong>
              </td>
              <td>
                {agent.reachable && !agent.failed ? (
                  <DeliveryBadge state={agent.state} />
                ) : (
                  <Badge tone="amber">Not sent</Badge>
                )}
              </td>
              <td className="muted">{renderDetail(agent)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}

function DeployDialog({ fleet }: { fleet: FleetProject }): ReactNode {
  const { root } = fleet;
  const { plans, problem, isSettled, isOutdated, showNewest, freezeDuring } = useDeployPlan(fleet);
  const [selectedAgent, setSelectedAgent] = useState<string>();
  const message = useSync((state) => state.note);
  // The override applies only to the problems that were on screen when it was ticked.
  const [overriddenFaults, setOverriddenFaults] = useState<readonly string[]>([]);
  const [result, setResult] = useState<Result>();
  const progress = useApp((state) => state.progress);
  const unsaved = useUnsavedPaths(root);
  if (result) return <DeployResultDialog fleet={fleet} result={result} />;

  const plan =
    plans?.find(({ name }) => name === selectedAgent) ??
    plans?.find((each) => each.faults.length > 0) ??
    plans?.find(({ files }) => files.length > 0) ??
    plans?.[0];
  const faults = [...new Set(plans?.flatMap((each) => each.faults.map((fault) => fault.message)))];
  const force = faults.length > 0 && faults.every((fault) => overriddenFaults.includes(fault));

  async function deploy(): Promise<void> {
    const version = getPlanVersion(plans ?? []);
    const sent = await freezeDuring(() =>
      callCommand('sync.deploy', { root, message, force, version }).finally(refreshProject),
    );
    useSync.setState({ problems: sent.problems, note: '' });
    setResult(sent);
    void runEvalsAndNotify(root);
  }

  return (
    <Dialog
      wide
      title="Deploy"
      submit={{
        label: force ? 'Deploy anyway' : 'Deploy',
        disabled: !plans || !isSettled || !fleet.hasKey || (faults.length > 0 && !force),
        work: deploy,
      }}
      aside={(busy) =>
        busy ? (
          <output className="muted clipped">{progress || 'Deploying…'}</output>
        ) : (
          <input
            className="input"
            aria-label="What this deployment is for"
            placeholder="Describe this deployment (optional)"
            value={message}
            onChange={(event) => useSync.setState({ note: event.target.value })}
          />
        )
      }
    >
      {!fleet.hasKey && (
        <Note tone="red">
          This computer does not have the key that signs deployments.{' '}
          <LinkButton onClick={openKeyDialog}>Import the key…</LinkButton>
        </Note>
      )}
      {unsaved.length > 0 && (
        <Note tone="amber">Drafts are not deployed until you save them: {formatShortList(unsaved)}.</Note>
      )}
      {isOutdated && (
        <Note tone="amber">
          The plan has changed since this was shown. <LinkButton onClick={showNewest}>Show the new plan</LinkButton>
        </Note>
      )}
      {problem && <ProblemNote problem={problem} />}
      <div className="plans">
        {!plans && !problem && <EmptyState title="Calculating the changes…" busy />}
        {plans && (
          <nav aria-label="Agents">
            {plans.map((each) => (
              <RowButton key={each.name} isCurrent={each === plan} onClick={() => setSelectedAgent(each.name)}>
                <span className="grow wrapped">{each.name}</span>
                {each.faults.length > 0 || each.bootChanges.some(({ lost }) => lost.length > 0) ? (
                  <Badge tone="red">{each.faults.length > 0 ? 'blocked' : 'new cut'}</Badge>
                ) : (
                  <span className="muted">{summarizePlan(each)}</span>
                )}
              </RowButton>
            ))}
          </nav>
        )}
        {plan && (
          <AgentPlanView
            key={plan.name}
            plan={plan}
            onFit={(agent, file) => openFitDialog(agent, file, openDeployDialog)}
          />
        )}
      </div>
      {faults.length > 0 && (
        <Choice checked={force} onChange={(checked) => setOverriddenFaults(checked ? faults : [])}>
          <span>
            <strong>This deployment is blocked by {pluralize(faults.length, 'problem')}.</strong> Override the block.
            The fleet’s history records that you did.
          </span>
        </Choice>
      )}
    </Dialog>
  );
}

export const openDeployDialog = (): void => openFleetDialog((fleet) => <DeployDialog fleet={fleet} />);
