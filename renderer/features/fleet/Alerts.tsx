import '../../ui/alerts.css';
import { BellOff, BellRing, Clock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Alert } from '../../../shared/monitoring/alerts/alert.ts';
import { openDoctorDialog } from '../../dialogs/DoctorDialog.tsx';
import { getNextStep, NextStepButton, NextStepText, performsNextStep } from '../../dialogs/next-steps.tsx';
import { setAlertSnooze } from '../../state/alerts.ts';
import { toastError } from '../../state/app.ts';
import { Badge } from '../../ui/Badge.tsx';
import { IconButton } from '../../ui/Button.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { Section } from '../../ui/Section.tsx';
import { Timestamp } from '../../ui/time.tsx';

const SNOOZE_OPTIONS = [
  ['1h', 'For an hour'],
  ['1d', 'For a day'],
  ['7d', 'For a week'],
] as const;

function AlertRow({ root, alert }: { root: string; alert: Alert }): ReactNode {
  const { id, tone, label, agent, message, next, action, snoozedUntil } = alert;
  const snoozeFor = (length: string | null): void => void setAlertSnooze(root, id, length).catch(toastError);
  return (
    <tr>
      <td>
        <Badge tone={snoozedUntil ? 'grey' : tone}>{label}</Badge>
      </td>
      <td>
        <strong className="wrapped">{agent}</strong>
      </td>
      <td className="text">
        {message}{' '}
        {snoozedUntil && (
          <span className="muted">
            Snoozed until <Timestamp time={snoozedUntil} />.
          </span>
        )}
        {next && !performsNextStep(action) && <NextStepText text={next} />}
      </td>
      <td className="steps">
        <div className="cluster">
          {action && <NextStepButton step={getNextStep(root, agent ?? '', action, openDoctorDialog)} />}
          {snoozedUntil ? (
            <IconButton icon={BellRing} label="End the snooze" onClick={() => snoozeFor(null)} />
          ) : (
            <Menu
              trigger={<IconButton icon={BellOff} label="Snooze" />}
              entries={SNOOZE_OPTIONS.map(([length, text]) => ({
                icon: Clock,
                label: text,
                run: () => snoozeFor(length),
              }))}
            />
          )}
        </div>
      </td>
    </tr>
  );
}

const renderAlertTable = (root: string, alerts: readonly Alert[]): ReactNode => (
  <table className="table flush alerts">
    <tbody>
      {alerts.map((alert) => (
        <AlertRow key={alert.id} root={root} alert={alert} />
      ))}
    </tbody>
  </table>
);

/** Keeps the table of agents on screen when there are many alerts. */
const MAX_ALERTS_SHOWN = 7;

interface Props {
  readonly root: string;
  readonly alerts: readonly Alert[];
  readonly children?: ReactNode;
}

/** `children` is shown when there is no active alert. */
export function Alerts({ root, alerts, children }: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const active = alerts.filter(({ snoozedUntil }) => !snoozedUntil);
  const snoozed = alerts.filter(({ snoozedUntil }) => snoozedUntil);
  // Show one alert of each kind first, so that the same problem on twenty agents does not hide all others.
  const isFirstOfKind = (alert: Alert): boolean => active.find(({ kind }) => kind === alert.kind) === alert;
  const byPriority = [...active.filter(isFirstOfKind), ...active.filter((alert) => !isFirstOfKind(alert))];
  const few = byPriority.slice(0, MAX_ALERTS_SHOWN);
  const shown =
    showsAll || active.length === MAX_ALERTS_SHOWN + 1 ? active : active.filter((alert) => few.includes(alert));
  if (alerts.length === 0 && !children) return null;
  return (
    <Section title="Needs you">
      {active.length > 0 ? (
        renderAlertTable(root, shown)
      ) : (
        <p className="muted more-alerts">{children ?? 'All alerts are snoozed.'}</p>
      )}
      {shown.length < active.length && (
        <button type="button" className="link more-alerts" onClick={() => setShowsAll(true)}>
          Show {active.length - shown.length} more
        </button>
      )}
      {snoozed.length > 0 && (
        <details className="more-alerts">
          <summary className="muted">{snoozed.length} snoozed</summary>
          {renderAlertTable(root, snoozed)}
        </details>
      )}
    </Section>
  );
}
