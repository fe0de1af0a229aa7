import './status.css';
import { ArrowLeft, FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentMember } from '../../../core/api/project/view.ts';
import { formatNumber, formatPercent, formatPrice, pluralize } from '../../../shared/base/text/format.ts';
import { formatDuration } from '../../../shared/base/text/time.ts';
import { getHookState, HOOK_STATE_LABELS } from '../../../shared/documents/preflight/hook-report.ts';
import { formatStatusRows } from '../../../shared/documents/status/describe.ts';
import { STATUS_FILE } from '../../../shared/documents/status/status.ts';
import { formatProfileTitle } from '../../../shared/runtimes/runtimes.ts';
import { resolveThresholds, type ThresholdName } from '../../../shared/sync/fleet/thresholds.ts';
import { useCommand } from '../../api/hooks.ts';
import { getForecast } from '../../state/boot-preview.ts';
import { getHookReport } from '../../state/constraints.ts';
import type { FleetProject } from '../../state/project.ts';
import { navigate } from '../../state/route.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Section } from '../../ui/Section.tsx';
import { TaskList } from '../../widgets/TaskList.tsx';
import { AgentMenu, LastSync } from './AgentRow.tsx';
import { Alerts } from './Alerts.tsx';
import { EvalResults } from './EvalResults.tsx';
import { Sparkline, type TrendMetric } from './Sparkline.tsx';

const TRENDS: readonly {
  metric: TrendMetric;
  title: string;
  threshold?: ThresholdName;
  format: (value: number) => string;
}[] = [
  { metric: 'cost24h', title: 'Cost, 24 h', threshold: 'dailyCost', format: formatPrice },
  { metric: 'latencyMs', title: 'Latency', threshold: 'latency', format: formatDuration },
  { metric: 'pending', title: 'Messages waiting', format: formatNumber },
];

function Trends({ fleet, member: { name, health } }: { fleet: FleetProject; member: AgentMember }): ReactNode {
  const { days, status } = health;
  const { result, problem } = useCommand('status.trends', { root: fleet.root, agent: name }, fleet.revision);
  const { tasks = 0, succeeded = 0 } = result?.firstTries ?? {};
  const latest = { ...status, pending: status.inbox?.pending };
  return (
    <section className="trends" aria-label="Trends">
      {TRENDS.map(({ metric, title, threshold, format }) => {
        const [value, past] = [latest[metric], days.flatMap((day) => day[metric] ?? [])];
        const limit = threshold && resolveThresholds(fleet.thresholds)[threshold];
        const isOver = value !== undefined && limit !== undefined && value > limit;
        return (
          <div key={metric} className="card stack">
            <h2 className="label">{title}</h2>
            <p className={`figure ${value === undefined ? 'muted' : isOver ? 'red' : ''}`}>
              {value === undefined ? 'Unknown' : format(value)}{' '}
              {isOver && <Badge tone="red">Over the limit of {format(limit)}</Badge>}
            </p>
            <Sparkline days={days} metric={metric} width={240} height={44} limit={limit} />
            <p className="muted">
              {past.length > 1
                ? `${format(Math.min(...past))} to ${format(Math.max(...past))} over ${pluralize(past.length, 'day')}`
                : 'No trend yet'}
            </p>
          </div>
        );
      })}
      <div className="card stack">
        <h2 className="label">First-try success</h2>
        <p className={`figure ${tasks > 0 ? '' : 'muted'}`}>
          {tasks > 0 ? formatPercent(succeeded / tasks) : (result ?? problem) ? 'Unknown' : '…'}
        </p>
        {tasks > 0 && (
          <div className="meter">
            <span className="kept" style={{ width: `${(succeeded / tasks) * 100}%` }} />
          </div>
        )}
        <p className="muted">
          {problem?.message ??
            (tasks > 0 ? `${succeeded} of ${pluralize(tasks, 'task')} in 30 days` : 'No attempts recorded in 30 days')}
        </p>
      </div>
    </section>
  );
}

export function AgentScreen({ fleet, member }: { fleet: FleetProject; member: AgentMember }): ReactNode {
  const { name, health, linkedTo } = member;
  const forecast = getForecast(member);
  const tasks = fleet.board.tasks.filter((task) => task.agents.includes(name) && task.state !== 'done');
  const rows: [string, string | undefined][] = [
    ...formatStatusRows(health.status).filter(([label]) => !TRENDS.some(({ title }) => title === label)),
    ['Constraints', HOOK_STATE_LABELS[getHookState(forecast.staleReason ? undefined : getHookReport(member))]],
    ['Workspace', linkedTo ? `${linkedTo}, on this computer` : health.heardAt && forecast.source.at],
  ];
  return (
    <div className="pane">
      <header className="bar">
        <IconButton icon={ArrowLeft} label="Back to the fleet" onClick={() => navigate({})} />
        <h1 title={name}>{name}</h1>
        <span className="muted grow clipped">
          {formatProfileTitle(forecast.profile)} · <LastSync member={member} />
        </span>
        <Button icon={FileText} onClick={() => navigate({ screen: 'files', path: undefined })}>
          Open its files
        </Button>
        <AgentMenu member={member} />
      </header>
      <div className="page">
        <Alerts
          root={fleet.root}
          alerts={fleet.alerts
            .filter(({ agent }) => agent === name)
            .map((alert) => (alert.action?.kind === 'agent' ? { ...alert, action: undefined } : alert))}
        />
        <Trends fleet={fleet} member={member} />
        <Section title="Status">
          <p className="muted">
            {health.hasOldStatus ? (
              'Its last report is too old, so these values count as unknown.'
            ) : Object.keys(health.status).length > 0 ? (
              'As reported by the agent.'
            ) : (
              <>
                The agent has not reported a status. It can use the <code>report_status</code> tool,{' '}
                <code>steward agent report</code> or a file called <code>{STATUS_FILE}</code>.
              </>
            )}
          </p>
          <dl className="reported">
            {rows.map(([label, value]) => (
              <div key={label}>
                <dt className="label">{label}</dt>
                <dd className={value ? '' : 'muted'}>{value ?? 'Unknown'}</dd>
              </div>
            ))}
          </dl>
        </Section>
        <EvalResults member={member} />
        {tasks.length > 0 && <TaskList fleet={fleet} title="Open tasks" tasks={tasks} />}
      </div>
    </div>
  );
}
