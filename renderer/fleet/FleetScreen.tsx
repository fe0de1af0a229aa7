import './fleet.css';
import {
  Archive,
  Brain,
  Ellipsis,
  History,
  LayoutGrid,
  Link,
  Plug,
  Plus,
  Server,
  Stethoscope,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { isLosing } from '../../shared/boot/boot.ts';
import { titleOf } from '../../shared/boot/runtimes.ts';
import { HOOK_WORDS, hookStateOf } from '../../shared/preflight/enforcement.ts';
import { count, listed, number } from '../../shared/text/wording.ts';
import { go } from '../app/route.ts';
import { openDialog } from '../app/store.ts';
import { mainBootOf } from '../boot/outlook.ts';
import { overallStatus, StatusBadge } from '../boot/status.tsx';
import { hookOf } from '../constraints/store.ts';
import type { Fleet } from '../project/store.ts';
import { useReview, useUndecided } from '../review/store.ts';
import { DeliveryBadge } from '../sync/DeliveryBadge.tsx';
import { useSync } from '../sync/store.ts';
import { Ago } from '../ui/Ago.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { NeedButton } from './NeedButton.tsx';
import { needsOf } from './needs.ts';
import { NoAgents } from './NoAgents.tsx';

function AgentRow({ member, waiting }: { member: Fleet['members'][number]; waiting: number }): ReactNode {
  const { name, delivery, sentAt, heardAt, linkedTo } = member;
  const { boot, forecast } = mainBootOf(member.subject);
  const cut = boot.files.filter(isLosing).map((file) => file.name);
  const hook = hookStateOf(hookOf(member));
  const isConnected = hook !== 'not-connected' && hook !== 'unknown';
  function review(): void {
    useReview.setState({ agent: name });
    go({ screen: 'inbox' });
  }
  return (
    <tr>
      <td>
        <button type="button" onClick={() => go({ screen: 'files', member: name, path: undefined })}>
          <strong>{name}</strong>
          <p className="muted">{titleOf(forecast.profile)}</p>
        </button>
      </td>
      <td>
        <button type="button" onClick={() => go({ screen: 'boot', member: name, path: undefined })}>
          <StatusBadge status={overallStatus(boot)} />
          <p className="muted">
            {cut.length > 0
              ? `of the boot, in ${listed(cut)}`
              : boot.files.some((file) => file.status === 'whole') &&
                `${number(boot.budget.spent)} ${forecast.profile.unit}`}
          </p>
        </button>
      </td>
      <td>
        <DeliveryBadge state={delivery.state} />
        <p className="muted">
          {sentAt && (
            <>
              number {delivery.deployment}, {delivery.receipt ? 'seen in a prompt' : 'sent'}{' '}
              <Ago time={delivery.receipt?.time ?? sentAt} />
            </>
          )}
        </p>
      </td>
      <td>
        <button type="button" onClick={() => go({ screen: 'constraints' })}>
          <Badge
            tone={hook === 'enforcing' ? 'green' : hook === 'never-fired' ? 'amber' : isConnected ? 'red' : 'grey'}
          >
            {HOOK_WORDS[hook]}
          </Badge>
          <p className="muted">{heardAt && count(hookOf(member)?.rules.length ?? 0, 'rule')}</p>
        </button>
      </td>
      <td>
        {waiting > 0 ? (
          <button type="button" className="link" onClick={review}>
            {count(waiting, 'change')}
          </button>
        ) : (
          <span className="muted">{heardAt ? 'None' : 'Unknown'}</span>
        )}
      </td>
      <td className="machine">
        <p className="clipped" title={linkedTo}>
          {linkedTo ? 'Linked on this computer' : heardAt ? forecast.source.at : 'Not joined'}
        </p>
        <p className="muted">
          {heardAt && (
            <>
              last report <Ago time={heardAt} />
            </>
          )}
        </p>
      </td>
      <td className="number">
        <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={`More for ${name}`} />} align="end">
          {!linkedTo && (
            <MenuItem icon={Link} onSelect={() => openDialog({ kind: 'invite', member: name })}>
              Invite…
            </MenuItem>
          )}
          {heardAt && (
            <MenuItem
              icon={isConnected ? Unplug : Plug}
              onSelect={() => openDialog({ kind: isConnected ? 'disconnect' : 'connect', member: name })}
            >
              {isConnected ? 'Disconnect its runtime…' : 'Connect its runtime…'}
            </MenuItem>
          )}
          {forecast.profile.guarded.length > 0 && (
            <MenuItem icon={Brain} onSelect={() => openDialog({ kind: 'memory', member: name })}>
              Your edits to its memory…
            </MenuItem>
          )}
          <MenuItem icon={Server} onSelect={() => openDialog({ kind: 'remote', member: name })}>
            Its own remote…
          </MenuItem>
          <MenuItem icon={History} onSelect={() => go({ screen: 'history', member: name, path: member.folder })}>
            History
          </MenuItem>
          <MenuItem icon={Archive} onSelect={() => openDialog({ kind: 'retire', member: name })}>
            Retire…
          </MenuItem>
        </Menu>
      </td>
    </tr>
  );
}

export function FleetScreen({ fleet }: { fleet: Fleet }): ReactNode {
  const { root, members, remote } = fleet;
  const needs = needsOf(
    fleet,
    useSync((state) => state.problems),
  );
  const changes = useUndecided(fleet);

  return (
    <div className="pane">
      <header className="bar">
        <h1>Fleet</h1>
        <span className="muted grow">{count(members.length, 'agent')}</span>
        <Button icon={Stethoscope} onClick={() => openDialog({ kind: 'doctor' })}>
          Check the set-up
        </Button>
        {members.length > 0 && (
          <Button icon={Plus} onClick={() => openDialog({ kind: 'add-agent' })}>
            Add an agent
          </Button>
        )}
      </header>
      <div className="page fleet">
        {needs.length > 0 && (
          <section aria-label="Needs you">
            <h2>Needs you</h2>
            <table className="table needs">
              <tbody>
                {needs.map((need) => (
                  <tr key={`${need.agent} ${need.text}`}>
                    <td>
                      <Badge tone={need.tone}>{need.label}</Badge>
                    </td>
                    <td>
                      <strong>{need.agent}</strong>
                    </td>
                    <td className="text">{need.text}</td>
                    <td className="number">
                      <NeedButton root={root} need={need} />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </section>
        )}
        {members.length === 0 && <NoAgents icon={LayoutGrid} />}
        {members.length > 0 && (
          <table className="table" aria-label="Agents">
            <thead>
              <tr>
                <th>Agent</th>
                <th>Boot</th>
                <th>Last deployment</th>
                <th>Constraints</th>
                <th>Inbox</th>
                <th colSpan={2}>Machine</th>
              </tr>
            </thead>
            <tbody>
              {members.map((member) => (
                <AgentRow
                  key={member.name}
                  member={member}
                  waiting={changes.filter(({ agent }) => agent === member.name).length}
                />
              ))}
            </tbody>
          </table>
        )}
        <section className="card cluster" aria-label="Remote">
          <div className="grow">
            <h2>Remote</h2>
            <p className="muted clipped">{remote ?? 'None. Linked folders need none; agents on other machines do.'}</p>
          </div>
          <Button onClick={() => openDialog({ kind: 'remote' })}>{remote ? 'Change…' : 'Set the remote…'}</Button>
        </section>
      </div>
    </div>
  );
}
