// Alerts about an agent's boot: its pins, its constraints and its runtime version.
import { formatShortList, pluralize } from '../../base/text/format.ts';
import { buildForecast } from '../../preview/boot/forecast.ts';
import type { AgentBootInput } from '../../preview/boot/input.ts';
import { describeCutConstraints, describeUnknownConstraints, getFixForUnknown } from '../../preview/deploy/check.ts';
import { checkPins, type PinState } from '../../preview/pins/check.ts';
import { getVersionChange, previewUpgrade } from '../../preview/upgrade/upgrade.ts';
import { formatProfileTitle, getProfile } from '../../runtimes/runtimes.ts';
import { formatPin } from '../../sync/fleet/pin.ts';
import type { AlertDraft } from './alert.ts';

function getVersionAlerts(bootInput: AgentBootInput): AlertDraft[] {
  const change = getVersionChange(bootInput);
  if (!change) return [];
  const { lost } = previewUpgrade(bootInput, { ...change, session: 'main', migrate: true });
  const cost =
    lost.length > 0
      ? `Its prompt loses ${pluralize(lost.length, 'section')}: ${formatShortList(lost.map(({ title }) => title))}.`
      : 'No section is lost.';
  const message = `The agent now runs ${formatProfileTitle(getProfile(change.to))}, but steward.yaml says ${getProfile(change.from).version}. ${cost}`;
  const next = `Run \`steward compare ${bootInput.syncState.name}\` to see the differences, then update its runtime in steward.yaml.`;
  return [{ kind: 'new-version', about: change.to, tone: lost.length > 0 ? 'red' : 'amber', message, next }];
}

function getPinAlerts(bootInput: AgentBootInput, { pin, status, file, reason }: PinState): AlertDraft[] {
  const { name, staleReason, expected } = bootInput.syncState;
  const common = { about: pin, message: `${formatPin(pin)}: ${reason}` };
  if (status === 'changed')
    return [{ ...common, kind: 'pin-changed', next: 'Accept or reject the change with `steward review`.' }];
  if (status === 'unknown') {
    const next = getFixForUnknown(bootInput, file);
    const tone = staleReason || expected.machine?.problem ? 'amber' : 'red';
    return [{ ...common, kind: 'pin-unknown', tone, next }];
  }
  if (status !== 'cut' && status !== 'gone') return [];
  const isApproved = !file && checkPins(bootInput, { approvedOnly: true }, [pin])[0]?.status !== 'gone';
  const restore = isApproved ? 'Reject it to bring the text back' : 'Restore the pinned text';
  const next = file ? `Run \`steward fit ${name}\` to see how to fix it.` : `${restore}, or remove the pin.`;
  const alert: AlertDraft = { ...common, kind: 'pin-cut', next, ...(status === 'gone' && { label: 'Pin missing' }) };
  return [file ? { ...alert, action: { kind: 'fit', file } } : alert];
}

export function getBootAlerts(bootInput: AgentBootInput): AlertDraft[] {
  const [{ name }, forecast] = [bootInput.syncState, buildForecast(bootInput)];
  const alerts = checkPins(bootInput).flatMap((state) => getPinAlerts(bootInput, state));
  for (const message of describeCutConstraints(name, forecast)) {
    const next = `Shorten the constraints, or make room with \`steward fit ${name}\`.`;
    alerts.push({ kind: 'constraint', label: 'Constraint cut', message, next });
  }
  for (const message of describeUnknownConstraints(name, forecast)) {
    const next = getFixForUnknown(bootInput, forecast.profile.blockFile);
    alerts.push({ kind: 'constraint', about: 'unknown', label: 'Constraints unknown', message, next });
  }
  return [...alerts, ...getVersionAlerts(bootInput)];
}
