import { StewardError } from '../../../shared/base/errors.ts';
import { listed } from '../../../shared/base/text/wording.ts';
import type { Raised } from '../../../shared/monitoring/alerts/alert.ts';
import type { Agent } from '../agents/agent.ts';
import { planRollBack } from '../history/roll-back.ts';
import type { Fleet } from '../repository/fleet.ts';

async function nextStep(fleet: Fleet, agent: Agent, to: number, from: number): Promise<Partial<Raised>> {
  const plan = await planRollBack(fleet, agent, { to, from }).catch((error: unknown) => {
    // A remote that was replaced no longer has those deployments.
    if (error instanceof StewardError && error.kind === 'missing') return undefined;
    throw error;
  });
  if (plan && Object.keys(plan.edits).length + plan.conflicts.length > 0) return {};
  if (plan?.awaitsDeployment)
    return { action: { kind: 'deploy' }, next: 'That has been taken back. Send it with `steward deploy`.' };
  const [file] = plan?.sharedLeft ?? [];
  if (plan && file)
    return {
      action: { kind: 'open', file, line: 1 },
      next: `Look at what changed in ${listed(plan.sharedLeft)}, which all agents get: \`steward history ${file}\`.`,
    };
  return {
    action: { kind: 'agent' },
    next: `Nothing of that is left to roll back. \`steward status ${agent.standing.name}\` shows its last run.`,
  };
}

/** An alert offers a roll back only while that would change something. */
export async function withRollBacks(fleet: Fleet, agent: Agent, alerts: readonly Raised[]): Promise<Raised[]> {
  const checked: Raised[] = [];
  for (const alert of alerts) {
    const { action } = alert;
    checked.push(
      action?.kind === 'roll-back' ? { ...alert, ...(await nextStep(fleet, agent, action.to, action.from)) } : alert,
    );
  }
  return checked;
}
