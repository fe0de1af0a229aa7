// Alerts about an agent's boot: its pins, its constraints and its runtime version.
import { count, named } from '../../base/text/wording.ts';
import { forecastOf } from '../../preview/boot/forecast.ts';
import type { AgentSubject } from '../../preview/boot/subject.ts';
import { constraintsCutIn, constraintsUnseenIn, unknownCure } from '../../preview/deploy/check.ts';
import { pinStates, type PinState } from '../../preview/pins/check.ts';
import { upgradeOf, versionChangeOf } from '../../preview/upgrade/upgrade.ts';
import { profileFor, titleOf } from '../../runtimes/runtimes.ts';
import { labelOf } from '../../sync/fleet/pin.ts';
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
      next: `See \`steward compare ${subject.standing.name}\`, and set its runtime in steward.yaml.`,
      action: { kind: 'compare' },
    },
  ];
}

function pinAlert(subject: AgentSubject, { pin, status, file, reason }: PinState): Raised[] {
  const { name, unheard, expected } = subject.standing;
  const common = { about: pin, message: `${labelOf(pin)}: ${reason}` };
  if (status === 'changed')
    return [
      {
        ...common,
        kind: 'pin-changed',
        tone: 'red',
        label: 'Pin changed',
        next: 'Decide on it: see `steward review`.',
        action: { kind: 'review' },
      },
    ];
  if (status === 'unknown') {
    const next = unknownCure(subject, file);
    const tone = unheard || expected.machine?.problem ? 'amber' : 'red';
    return [{ ...common, kind: 'pin-unknown', tone, label: 'Pin unknown', next, action: { kind: 'boot' } }];
  }
  if (status !== 'cut' && status !== 'gone') return [];
  return [
    {
      ...common,
      kind: 'pin-cut',
      tone: 'red',
      label: status === 'cut' ? 'Pin cut' : 'Pin gone',
      next: file ? `\`steward fit ${name}\` offers fixes.` : 'Bring its text back, or unpin it.',
      action: file ? { kind: 'fit', file } : { kind: 'boot' },
    },
  ];
}

export function bootAlerts(subject: AgentSubject): Raised[] {
  const [{ name }, forecast] = [subject.standing, forecastOf(subject)];
  const constraint = (label: string, message: string, next: string): Raised => ({
    kind: 'constraint',
    tone: 'red',
    label,
    message,
    next,
    action: { kind: 'constraints' },
  });
  return [
    ...pinStates(subject).flatMap((state) => pinAlert(subject, state)),
    ...constraintsCutIn(name, forecast).map((message) =>
      constraint('Constraint cut', message, `Shorten the constraints, or make room with \`steward fit ${name}\`.`),
    ),
    ...constraintsUnseenIn(name, forecast).map((message) =>
      constraint('Constraints unknown', message, unknownCure(subject, forecast.profile.blockFile)),
    ),
    ...versionAlerts(subject),
  ];
}
