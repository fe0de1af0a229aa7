import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentMember } from '../../../core/api/project/view.ts';
import { amount, count, number } from '../../../shared/base/text/wording.ts';
import { agentOn } from '../../../shared/documents/tasks/board.ts';
import { isLosing } from '../../../shared/runtimes/common/boot/boot.ts';
import { whyUnseen } from '../../../shared/runtimes/common/boot/unseen.ts';
import { titleOf } from '../../../shared/runtimes/runtimes.ts';
import { DeliveryBadge } from '../../components/DeliveryBadge.tsx';
import { overallStatus, StatusBadge } from '../../components/file-status.tsx';
import { mainBootOf, type Outlook } from '../../state/outlook.ts';
import type { Fleet } from '../../state/project.ts';
import { openInbox } from '../../state/review.ts';
import { go } from '../../state/route.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { agentActions } from '../../widgets/agent-actions.ts';
import { CheckBadge } from './EvalResults.tsx';
import { Sparkline } from './Sparkline.tsx';

function bootNote({ boot, forecast }: Outlook, isSilent: boolean): string | undefined {
  if (boot.unheard) return undefined;
  const unseen = boot.files.find(({ name, status }) => status === 'unknown' && whyUnseen(forecast.source, name));
  if (unseen) return `${unseen.name} cannot be seen`;
  const [losing, ...others] = boot.files.filter(isLosing);
  if (others.length > 0) return `of the boot, in ${count(others.length + 1, 'file')}`;
  if (losing) return losing.status === 'dropped' ? `${losing.name} is dropped` : `of the boot, in ${losing.name}`;
  if (!boot.files.some(({ status }) => status === 'whole')) return undefined;
  return isSilent ? 'when last heard' : `${number(boot.budget.spent)} ${forecast.profile.unit}`;
}

function deploymentNote({ delivery, sentAt }: AgentMember): ReactNode {
  return (
    sentAt && (
      <>
        number {delivery.deployment}, <Ago time={delivery.receipt?.time ?? sentAt} />
      </>
    )
  );
}

function workOf({ name, health: { status, statusProblem, skewMs } }: AgentMember, { board }: Fleet): ReactNode {
  if (statusProblem)
    return (
      <Badge tone="amber" title={statusProblem}>
        Broken status
      </Badge>
    );
  const isWaiting = board.tasks.some((task) => task.state === 'waiting' && agentOn(task) === name);
  const work = status.workingOn || (isWaiting ? 'Waiting for you' : status.workingOn === '' ? 'Nothing' : undefined);
  if (!work && skewMs !== 0) return <Badge tone="amber">Wrong clock</Badge>;
  return (
    <p className={`clipped ${work ? '' : 'muted'}`} title={work}>
      {work ?? 'Unknown'}
    </p>
  );
}

export function AgentMenu({ member }: { member: AgentMember }): ReactNode {
  return (
    <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={`More for ${member.name}`} />} align="end">
      {agentActions(member).map(({ icon, label, run }) => (
        <MenuItem key={label} icon={icon} onSelect={run}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function LastSync({ member: { health, subject } }: { member: AgentMember }): ReactNode {
  if (!health.heardAt) return mainBootOf(subject).forecast.unheard ? 'not heard' : 'not joined';
  return (
    <>
      heard <Ago time={health.heardAt} />
    </>
  );
}

export function AgentRow({
  fleet,
  member,
  waiting,
}: {
  fleet: Fleet;
  member: AgentMember;
  waiting: number;
}): ReactNode {
  const { name, delivery, health } = member;
  const { heardAt, isSilent, checks, status, days, hasOldStatus } = health;
  const outlook = mainBootOf(member.subject);
  const fate = overallStatus(outlook.boot);
  const isLate = fleet.alerts.some(({ kind, agent }) => kind === 'not-picked-up' && agent === name);
  const costAlert = fleet.alerts.find(({ kind, agent }) => kind === 'cost' && agent === name);
  const open = (): void => go({ screen: 'fleet', view: 'agent', member: name });
  return (
    <tr>
      <td className="name">
        <button type="button" onClick={open}>
          <strong className="wrapped">{name}</strong>
          <p className="muted">{titleOf(outlook.forecast.profile)}</p>
        </button>
      </td>
      <td data-label="Boot" className="boot">
        <button type="button" onClick={() => go({ screen: 'boot', member: name, path: undefined })}>
          <StatusBadge status={isSilent && fate.tone === 'green' ? { ...fate, tone: 'grey' } : fate} />
          <p className="muted wrapped">{bootNote(outlook, isSilent)}</p>
        </button>
      </td>
      <td data-label="Last deployment">
        {isLate ? <Badge tone="amber">Not picked up</Badge> : <DeliveryBadge state={delivery.state} isOld={isSilent} />}
        <p className="muted">{deploymentNote(member)}</p>
      </td>
      <td data-label="Inbox">
        {waiting > 0 ? (
          <LinkButton onClick={() => openInbox(name)}>{count(waiting, 'change')}</LinkButton>
        ) : (
          <span className="muted">{heardAt && !isSilent && !outlook.boot.unheard ? 'None' : 'Unknown'}</span>
        )}
      </td>
      <td data-label="Working on" className="work">
        {workOf(member, fleet)}
        <p className={isSilent && !member.linkedTo ? 'red' : 'muted'}>
          <LastSync member={member} />
        </p>
      </td>
      <td data-label="Evals">
        <button type="button" onClick={open}>
          <CheckBadge state={checks.state} label={checks.label} />
          <p className="muted">{checks.note}</p>
        </button>
      </td>
      <td data-label="Cost, 24 h">
        {status.cost24h === undefined ? (
          <span className="muted">{hasOldStatus ? 'Unknown' : 'Not reported'}</span>
        ) : (
          <span className="cluster">
            {costAlert ? (
              <Badge tone={costAlert.tone} title={costAlert.message}>
                {amount(status.cost24h)}
              </Badge>
            ) : (
              amount(status.cost24h)
            )}
            <Sparkline days={days.slice(-7)} figure="cost24h" width={84} height={20} />
          </span>
        )}
      </td>
      <td className="more">
        <AgentMenu member={member} />
      </td>
    </tr>
  );
}
