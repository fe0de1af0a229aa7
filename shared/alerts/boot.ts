// Alerts from what an agent will boot from.
import { forecastOf } from '../boot/forecast.ts';
import { profileFor, titleOf } from '../boot/runtimes.ts';
import type { AgentSubject } from '../boot/subject.ts';
import { upgradeOf, versionChangeOf } from '../boot/upgrade.ts';
import { isBroken, pinStates } from '../pins/check.ts';
import { labelOf } from '../pins/pin.ts';
import { constraintsCutIn } from '../sync/check.ts';
import { count, named } from '../text/wording.ts';
import type { Raised } from './alert.ts';

function versionAlerts(subject: AgentSubject): Raised[] {
  const change = versionChangeOf(subject);
  if (!change) return [];
  const { lost } = upgradeOf(subject, { ...change, session: 'main', migrate: true });
  const cost =
    lost.length > 0
      ? `It loses ${count(lost.length, 'section')}: ${named(lost.map(({ title }) => title))}.`
      : 'No section is lost.';
  const message = `It now runs ${titleOf(profileFor(change.to))}, and steward.yaml says ${profileFor(change.from).version}. ${cost}`;
  return [
    {
      kind: 'new-version',
      about: change.to,
      tone: lost.length > 0 ? 'red' : 'amber',
      label: 'New version',
      message,
      action: { kind: 'compare' },
    },
  ];
}

export function bootAlerts(subject: AgentSubject): Raised[] {
  const pins = pinStates(subject)
    .filter(isBroken)
    .map(({ pin, status, file, reason }): Raised => ({
      kind: 'pin-cut',
      about: pin,
      tone: 'red',
      label: status === 'cut' ? 'Pin cut' : 'Pin gone',
      message: `${labelOf(pin)}: ${reason}`,
      action: file ? { kind: 'fit', file } : { kind: 'boot' },
    }));
  const constraints = constraintsCutIn(subject.standing.name, forecastOf(subject)).map((message): Raised => ({
    kind: 'constraint',
    tone: 'red',
    label: 'Constraint cut',
    message,
    action: { kind: 'constraints' },
  }));
  return [...pins, ...constraints, ...versionAlerts(subject)];
}
