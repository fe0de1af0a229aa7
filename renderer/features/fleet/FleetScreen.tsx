import './fleet.css';
import { Bell, LayoutGrid, Plus, Stethoscope } from 'lucide-react';
import type { ReactNode } from 'react';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { openAddAgentDialog } from '../../dialogs/AddAgentDialog.tsx';
import { openAlertsDialog } from '../../dialogs/AlertsDialog.tsx';
import { openDoctorDialog } from '../../dialogs/DoctorDialog.tsx';
import { openEvalDialog } from '../../dialogs/EvalDialog.tsx';
import { openKeyDialog } from '../../dialogs/KeyDialog.tsx';
import { openRemoteDialog } from '../../dialogs/RemoteDialog.tsx';
import { openSettingsDialog } from '../../dialogs/SettingsDialog.tsx';
import type { FleetProject } from '../../state/project.ts';
import { navigate, useRoute } from '../../state/route.ts';
import { Button } from '../../ui/Button.tsx';
import { TimeAgo } from '../../ui/time.tsx';
import { NoAgents } from '../../widgets/NoAgents.tsx';
import { AgentRow } from './AgentRow.tsx';
import { AgentScreen } from './AgentScreen.tsx';
import { Alerts } from './Alerts.tsx';
import { EvalList } from './EvalList.tsx';

const COLUMNS = ['Agent', 'Boot', 'Last deployment', 'Inbox', 'Working on', 'Evals', 'Cost, 24 h'];

interface SetupRowProps {
  readonly title: string;
  readonly step: string;
  readonly onOpen: () => void;
  readonly children: ReactNode;
}

function SetupRow({ title, step, onOpen, children }: SetupRowProps): ReactNode {
  return (
    <section className="cluster" aria-label={title}>
      <div className="grow">
        <h2>{title}</h2>
        <p className="muted wrapped">{children}</p>
      </div>
      <Button onClick={onOpen}>{step}</Button>
    </section>
  );
}

function AgentsPage({ fleet }: { fleet: FleetProject }): ReactNode {
  const { root, members, remote, alerts, pulledAt, hasKey } = fleet;
  return (
    <div className="page fleet">
      <Alerts root={root} alerts={alerts}>
        {members.length > 0 &&
          (pulledAt ? (
            <>
              No alerts. Last checked <TimeAgo time={pulledAt} />.
            </>
          ) : (
            'The machines have not been checked yet.'
          ))}
      </Alerts>
      {members.length === 0 && <NoAgents icon={LayoutGrid} />}
      {members.length > 0 && (
        <table className="table agents" aria-label="Agents">
          <thead>
            <tr>
              {COLUMNS.map((name) => (
                <th key={name}>{name}</th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {members.map((member) => (
              <AgentRow key={member.name} fleet={fleet} member={member} />
            ))}
          </tbody>
        </table>
      )}
      <div className="card set-up">
        <SetupRow title="Remote" step={remote ? 'Change…' : 'Set the remote…'} onOpen={() => openRemoteDialog()}>
          {remote ?? 'Not set. You need one only for agents on other machines.'}
        </SetupRow>
        <SetupRow title="Key" step={hasKey ? 'Save a copy…' : 'Import the key…'} onOpen={openKeyDialog}>
          {hasKey ? (
            'It signs your deployments. Keep a copy as a backup, and for a second computer.'
          ) : (
            <span className="red">This computer does not have the key, so it cannot deploy.</span>
          )}
        </SetupRow>
        <SetupRow title="Settings" step="Edit…" onOpen={openSettingsDialog}>
          Agents, pins, policies, evals and alerts, all in {CONFIG_FILE}.
        </SetupRow>
      </div>
    </div>
  );
}

export function FleetScreen({ fleet }: { fleet: FleetProject }): ReactNode {
  const { view, member: name } = useRoute();
  const { members, evals } = fleet;
  const member = members.find((each) => each.name === name);
  if (view === 'agent' && member) return <AgentScreen fleet={fleet} member={member} />;
  const showsEvals = view === 'evals';
  return (
    <div className="pane">
      <header className="bar">
        <h1>Fleet</h1>
        <div className="cluster toggles grow">
          <Button look="quiet" aria-pressed={!showsEvals} onClick={() => navigate({})}>
            {pluralize(members.length, 'agent')}
          </Button>
          <Button look="quiet" aria-pressed={showsEvals} onClick={() => navigate({ view: 'evals' })}>
            {evals.length > 0 ? pluralize(evals.length, 'eval') : 'Evals'}
          </Button>
        </div>
        <Button icon={Bell} onClick={openAlertsDialog}>
          Alerts…
        </Button>
        <Button icon={Stethoscope} onClick={openDoctorDialog}>
          Check the set-up
        </Button>
        {members.length > 0 && (
          <Button icon={Plus} onClick={() => (showsEvals ? openEvalDialog() : openAddAgentDialog())}>
            {showsEvals ? 'Add an eval' : 'Add an agent'}
          </Button>
        )}
      </header>
      {showsEvals ? <EvalList fleet={fleet} /> : <AgentsPage fleet={fleet} />}
    </div>
  );
}
