import { withoutBlock } from '../boot/block-region.ts';
import { CONSTRAINTS } from '../boot/block.ts';
import { fileIn, isLosing, type BootFile } from '../boot/boot.ts';
import { bootOf, forecastOf, type Forecast } from '../boot/forecast.ts';
import type { AgentSubject } from '../boot/subject.ts';
import { loadingNote, loadingOf } from '../constraints/reach.ts';
import { editsBetween } from '../files/paths.ts';
import { agentFolder } from '../fleet/layout.ts';
import { isBroken, pinFault, pinStates } from '../pins/check.ts';
import { unitTexts } from '../text/units.ts';
import { count } from '../text/wording.ts';
import { skippedNote } from './delivery.ts';
import type { Unsent } from './steward.ts';

const hasConflictMarkers = (text: string): boolean => {
  const lines = text.includes('<<<<<<< ') ? unitTexts(text) : [];
  return ['<<<<<<< ', '>>>>>>> '].every((marker) => lines.some((line) => line.startsWith(marker)));
};

function blockFaults(name: string, forecast: Forecast): string[] {
  const { blockFile } = forecast.profile;
  const oddity = forecast.source.oddities[blockFile];
  if (oddity && forecast.block?.carried[CONSTRAINTS] === 'rules')
    return [
      `${name}'s constraints cannot be delivered. On its machine, ${skippedNote(blockFile, oddity)} Put an ordinary file there.`,
    ];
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

/** Every constraint counts as pinned, for each kind of session that loads anything. */
export function constraintsCutIn(name: string, forecast: Forecast): string[] {
  const { block } = forecast;
  if (block?.carried[CONSTRAINTS] === 'no-room') return [`Some of ${name}'s constraints do not fit in the boot block.`];
  const cut = block?.rules.map((rule) => loadingOf(forecast, rule)).find((loading) => loading.cut.length > 0);
  return cut ? [`The boot block with ${name}'s constraints does not arrive. ${loadingNote(cut)}.`] : [];
}

export interface Fault {
  readonly agent: string;
  readonly message: string;
  /** For a pin that is cut, the workspace's file that should be made to fit. */
  readonly file?: string | undefined;
}

/** What should stop a deployment to this agent, unless the steward overrides it. */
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
