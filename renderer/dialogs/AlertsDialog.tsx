import { BellRing } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { THRESHOLD_NAMES, THRESHOLDS } from '../../shared/sync/fleet/thresholds.ts';
import { getNotificationPermission, showAlertNotifications } from '../state/alerts.ts';
import { toastError } from '../state/app.ts';
import { openFleetDialog, submitWithUndo } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';

const PERMISSION_LABELS = {
  granted: 'While this window is open, you get a desktop notification for each new alert.',
  default: 'Desktop notifications are off.',
  denied: 'This browser blocks notifications. Allow them in its settings for this address.',
  none: 'This browser cannot show notifications.',
};

function AlertsDialog({ fleet: { root, thresholds } }: { fleet: FleetProject }): ReactNode {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [permission, setPermission] = useState(getNotificationPermission);
  async function turnOn(): Promise<void> {
    setPermission(await Notification.requestPermission());
    await showAlertNotifications(root);
  }
  const save = (): Promise<void> =>
    submitWithUndo('alerts.setThresholds', { root, thresholds: typed }, 'The thresholds are set.');
  return (
    <Dialog title="Alerts" submit={{ label: 'Save', disabled: Object.keys(typed).length === 0, work: save }}>
      <div className="card cluster">
        <p className="grow">
          {PERMISSION_LABELS[permission]}{' '}
          <span className="muted">
            For Slack or Discord, keep <code>steward watch</code> running.
          </span>
        </p>
        {permission === 'default' && (
          <Button icon={BellRing} onClick={() => void turnOn().catch(toastError)}>
            Turn on
          </Button>
        )}
      </div>
      <p className="muted">Choose when you get an alert. The grey values are the defaults.</p>
      <div className="field-pairs thresholds">
        {THRESHOLD_NAMES.map((name) => (
          <TextField
            key={name}
            optional
            label={THRESHOLDS[name].meaning}
            placeholder={String(THRESHOLDS[name].defaultValue)}
            value={typed[name] ?? String(thresholds[name] ?? '')}
            onChange={(value) => setTyped({ ...typed, [name]: value })}
          />
        ))}
      </div>
      <p className="muted">Write durations as 30s, 15m, 2h or 7d. Write “off” to turn an alert off.</p>
    </Dialog>
  );
}

export const openAlertsDialog = (): void => openFleetDialog((fleet) => <AlertsDialog fleet={fleet} />);
