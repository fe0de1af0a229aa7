import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentMember } from '../../../core/api/project/view.ts';
import { formatNumber, formatPrice, pluralize } from '../../../shared/base/text/format.ts';
import { getWorkingAgent } from '../../../shared/documents/tasks/board.ts';
import { isCutOrDropped } from '../../../shared/runtimes/common/boot/boot.ts';
import { explainUnknownFile } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import { formatProfileTitle } from '../../../shared/runtimes/runtimes.ts';
import { DeliveryBadge } from '../../components/DeliveryBadge.tsx';
import { getBootStatus, StatusBadge } from '../../components/file-status.tsx';
import { getForecast, getMainBootPreview, type BootPreview } from '../../state/boot-preview.ts';
import type { FleetProject } from '../../state/project.ts';
import { openInbox, useWaitingCards } from '../../state/review.ts';
import { navigate } from '../../state/route.ts';
import { Badge } from '../../ui/Badge.tsx';
import { IconButton, LinkButton } from '../../ui/Button.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { TimeAgo } from '../../ui/time.tsx';
import { getAgentActions } from '../../widgets/menu-entries.ts';
import { EvalBadge } from './EvalResults.tsx';
import { Sparkline } from './Sparkline.tsx';

function describeBoot({ boot, forecast }: BootPreview, isSilent: boolean): string | undefined {
  if (boot.staleReason) return undefined;
  const unreadableFile = boot.files.find(
    ({ name, status }) => status === 'unknown' && explainUnknownFile(forecast.source, name),
  );
  if (unreadableFile) return `Steward cannot see ${unreadableFile.name}`;
  const [firstCut, ...others] = boot.files.filter(isCutOrDropped);
  if (others.length > 0) return `of the boot, in ${pluralize(others.length + 1, 'file')}`;
  if (firstCut)
    return firstCut.status === 'dropped' ? `${firstCut.name} is dropped` : `of the boot, in ${firstCut.name}`;
  if (!boot.files.some(({ status }) => status === 'whole')) return undefined;
  return isSilent ? 'at its last sync' : `${formatNumber(boot.budget.spent)} ${forecast.profile.unit}`;
}

function CurrentWork({ fleet: { board }, member: { name, health } }: Props): ReactNode {
  const { status, statusProblem, skewMs } = health;
  if (statusProblem)
    return (
      <Badge tone="amber" title={statusProblem}>
        Invalid status
      </Badge>
    );
  const isWaiting = board.tasks.some((task) => task.state === 'waiting' && getWorkingAgent(task) === name);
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
    <Menu
      trigger={<IconButton icon={Ellipsis} label={`More for ${member.name}`} />}
      entries={getAgentActions(member)}
    />
  );
}

export function LastSync({ member }: { member: AgentMember }): ReactNode {
  const { health } = member;
  if (!health.heardAt) return getForecast(member).staleReason ? 'last sync unknown' : 'not joined yet';
  return (
    <>
      synced <TimeAgo time={health.heardAt} />
    </>
  );
}

interface Props {
  readonly fleet: FleetProject;
  readonly member: AgentMember;
}

export function AgentRow({ fleet, member }: Props): ReactNode {
  const { name, delivery, health, sentAt } = member;
  const { heardAt, isSilent, evalSummary, status, days, hasOldStatus } = health;
  const cardCount = useWaitingCards(fleet).filter(({ agent }) => agent === name).length;
  const preview = getMainBootPreview(member.bootInput);
  const bootStatus = getBootStatus(preview.boot);
  const isLate = fleet.alerts.some(({ kind, agent }) => kind === 'not-picked-up' && agent === name);
  const costAlert = fleet.alerts.find(({ kind, agent }) => kind === 'cost' && agent === name);
  const open = (): void => navigate({ screen: 'fleet', view: 'agent', member: name });
  return (
    <tr>
      <td className="name">
        <button type="button" onClick={open}>
          <strong className="wrapped">{name}</strong>
          <p className="muted">{formatProfileTitle(preview.forecast.profile)}</p>
        </button>
      </td>
      <td data-label="Boot" className="boot">
        <button type="button" onClick={() => navigate({ screen: 'boot', member: name, path: undefined })}>
          <StatusBadge
            status={isSilent && bootStatus.tone === 'green' ? { ...bootStatus, tone: 'grey' } : bootStatus}
          />
          <p className="muted wrapped">{describeBoot(preview, isSilent)}</p>
        </button>
      </td>
      <td data-label="Last deployment">
        {isLate ? <Badge tone="amber">Not picked up</Badge> : <DeliveryBadge state={delivery.state} isOld={isSilent} />}
        {sentAt && (
          <p className="muted">
            #{delivery.deployment} · <TimeAgo time={delivery.receipt?.time ?? sentAt} />
          </p>
        )}
      </td>
      <td data-label="Inbox">
        {cardCount > 0 ? (
          <LinkButton onClick={() => openInbox(name)}>{pluralize(cardCount, 'card')}</LinkButton>
        ) : (
          <span className="muted">{heardAt && !isSilent && !preview.boot.staleReason ? 'None' : 'Unknown'}</span>
        )}
      </td>
      <td data-label="Working on" className="work">
        <CurrentWork fleet={fleet} member={member} />
        <p className={isSilent && !member.linkedTo ? 'red' : 'muted'}>
          <LastSync member={member} />
        </p>
      </td>
      <td data-label="Evals">
        <button type="button" onClick={open}>
          <EvalBadge state={evalSummary.state} label={evalSummary.label} />
          <p className="muted">{evalSummary.note}</p>
        </button>
      </td>
      <td data-label="Cost, 24 h">
        {status.cost24h === undefined ? (
          <span className="muted">{hasOldStatus ? 'Unknown' : 'Not reported'}</span>
        ) : (
          <span className="cluster">
            {costAlert ? (
              <Badge tone={costAlert.tone} title={costAlert.message}>
                {formatPrice(status.cost24h)}
              </Badge>
            ) : (
              formatPrice(status.cost24h)
            )}
            <Sparkline days={days.slice(-7)} metric="cost24h" width={84} height={20} />
          </span>
        )}
      </td>
      <td className="more">
        <AgentMenu member={member} />
      </td>
    </tr>
  );
}
