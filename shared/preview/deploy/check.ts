import { agentFolder } from '../../base/paths/fleet-layout.ts';
import { editsBetween } from '../../base/paths/paths.ts';
import { unitTexts } from '../../base/text/units.ts';
import { count } from '../../base/text/wording.ts';
import { fileIn, isLosing, type BootFile } from '../../runtimes/common/boot/boot.ts';
import { oddityCure, whyUnseen } from '../../runtimes/common/boot/unseen.ts';
import { withoutBlock } from '../../sync/boot-block/block-region.ts';
import { CONSTRAINTS } from '../../sync/boot-block/block.ts';
import { withheldIn } from '../../sync/protocol/snapshot.ts';
import type { Unsent } from '../../sync/steward/steward.ts';
import { rejoinCure } from '../../sync/steward/unheard.ts';
import { bootOf, forecastOf, type Forecast } from '../boot/forecast.ts';
import type { AgentSubject } from '../boot/subject.ts';
import { isBroken, pinFault, pinStates, type PinState } from '../pins/check.ts';
import { loadingNote, loadingOf } from './constraint-reach.ts';

const hasConflictMarkers = (text: string): boolean => {
  const lines = text.includes('<<<<<<< ') ? unitTexts(text) : [];
  return ['<<<<<<< ', '>>>>>>> '].every((marker) => lines.some((line) => line.startsWith(marker)));
};

function blockFaults(name: string, forecast: Forecast): string[] {
  const { blockFile } = forecast.profile;
  const carrierIn = (text: string): BootFile | undefined => {
    const source = { ...forecast.source, files: { ...forecast.source.files, [blockFile]: text } };
    return fileIn(bootOf({ ...forecast, source }, 'main'), blockFile);
  };
  const text = forecast.source.files[blockFile] ?? '';
  const [carrier, bare] = [carrierIn(text), carrierIn(withoutBlock(text).text)];
  if (text !== withoutBlock(text).text && carrier && isLosing(carrier) && !(bare && isLosing(bare)))
    return [
      `The boot block takes ${name}'s ${blockFile} over its limit, which it fitted without it.`,
      ...constraintsCutIn(name, forecast),
    ];
  return constraintsCutIn(name, forecast);
}

/** Every constraint is treated as pinned, in each session kind that loads any file. */
export function constraintsCutIn(name: string, forecast: Forecast): string[] {
  const { block } = forecast;
  if (block?.carried[CONSTRAINTS] === 'no-room') return [`Some of ${name}'s constraints do not fit in the boot block.`];
  const cut = block?.rules.map((rule) => loadingOf(forecast, rule)).find((loading) => loading.cut.length > 0);
  return cut ? [`The boot block with ${name}'s constraints does not arrive. ${loadingNote(cut)}.`] : [];
}

/** Constraints are unknown if Steward cannot read the file that contains the boot block. */
export function constraintsUnseenIn(name: string, { source, profile, block }: Forecast): string[] {
  const unseen = block?.carried[CONSTRAINTS] === 'rules' ? whyUnseen(source, profile.blockFile) : undefined;
  return unseen ? [`Whether ${name}’s constraints arrive is unknown. ${unseen}.`] : [];
}

export interface Fault {
  readonly agent: string;
  readonly message: string;
  /** For a pin that is cut: the workspace file that needs to fit. */
  readonly file?: string | undefined;
  /** Only for something that cannot be checked: how to make it checkable. */
  readonly next?: string | undefined;
}

/** How to make a pin or constraint checkable again. `file` is the file that contains it. */
export function unknownCure({ standing: { name, unheard, expected } }: AgentSubject, file: string | undefined): string {
  if (unheard) return rejoinCure(name);
  if (expected.machine?.problem) return 'Mend the runtime’s config on its machine.';
  if (withheldIn(expected).includes(file ?? '')) return 'Take the secret out, and let its machine sync.';
  const oddity = expected.skipped[file ?? ''] ?? Object.values(expected.skipped)[0];
  return oddity ? oddityCure(oddity) : 'Move the line to a file that syncs, or that git tracks.';
}

/** What cannot be checked. This fails `steward check`, but does not stop a deployment, because deploying may be the fix. */
export function unknownsOf(subject: AgentSubject, pins: readonly PinState[]): Fault[] {
  const { name } = subject.standing;
  const forecast = forecastOf(subject);
  const unheard =
    forecast.unheard && forecast.block?.rules.length
      ? [`${name}'s constraints cannot be checked. ${forecast.unheard}.`]
      : [];
  return [
    ...[...constraintsUnseenIn(name, forecast), ...unheard].map((message) => ({
      agent: name,
      message,
      next: unknownCure(subject, forecast.profile.blockFile),
    })),
    // A broken config is reported once, and not again for each pin.
    ...pins
      .filter(({ status }) => status === 'unknown' && !forecast.hasBrokenConfig)
      .map((state) => ({ agent: name, message: pinFault(name, state), next: unknownCure(subject, state.file) })),
  ];
}

/** The problems that stop a deployment to this agent, unless the steward overrides them. */
export function faultsOf(subject: AgentSubject, { deployment, rendering }: Unsent, pins = pinStates(subject)): Fault[] {
  const { name, config, expected } = subject.standing;
  const faults = Object.entries(editsBetween(deployment.base, deployment.approved)).flatMap(([path, text]) =>
    hasConflictMarkers(text ?? '') && !hasConflictMarkers(deployment.base[path] ?? '')
      ? [`${rendering.sources[path]} holds git's conflict markers.`]
      : [],
  );
  const deleted = Object.keys(deployment.base).filter((path) => !(path in deployment.approved));
  if (deleted.length > 1 && !Object.values(rendering.sources).some((source) => source.startsWith(agentFolder(name)))) {
    faults.push(
      `${agentFolder(name)} is empty or missing, so this would delete ${count(deleted.length, 'file')} from ${name}'s workspace.`,
    );
  }

  for (const path of rendering.undelivered)
    faults.push(
      `${path} does not reach ${name}: another of its files takes that place, or its runtime has no such root.`,
    );
  const problem = expected.machine?.problem;
  if (problem && config.pins.length > 0)
    faults.push(`${name}'s pins cannot be checked, since its limits are unknown. ${problem}`);
  faults.push(...blockFaults(name, forecastOf(subject)));
  return [
    ...faults.map((message) => ({ agent: name, message })),
    ...pins.filter(isBroken).map((state) => ({ agent: name, message: pinFault(name, state), file: state.file })),
  ];
}
