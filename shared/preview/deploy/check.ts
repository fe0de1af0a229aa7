import { diffFiles } from '../../base/paths/files.ts';
import { getAgentFolder } from '../../base/paths/fleet-layout.ts';
import { pluralize } from '../../base/text/format.ts';
import { getUnitTexts } from '../../base/text/units.ts';
import { findBootFile, isCutOrDropped } from '../../runtimes/common/boot/boot.ts';
import { explainUnknownFile, getSkipReasonFix } from '../../runtimes/common/boot/unknown-files.ts';
import { withoutBlock } from '../../sync/boot-block/block-region.ts';
import { CONSTRAINTS } from '../../sync/boot-block/block.ts';
import { getWithheldFiles } from '../../sync/protocol/snapshot.ts';
import type { NextDeployment } from '../../sync/steward/next-deployment.ts';
import { getRejoinHint } from '../../sync/steward/rejoin.ts';
import { bootForecast, buildForecast, type Forecast } from '../boot/forecast.ts';
import type { AgentBootInput } from '../boot/input.ts';
import { checkPins, describePinProblem, isPinBroken, type PinState } from '../pins/check.ts';
import { describeConstraintLoading, getConstraintLoading } from './constraint-status.ts';

const hasConflictMarkers = (text: string): boolean => {
  const lines = text.includes('<<<<<<< ') ? getUnitTexts(text) : [];
  return ['<<<<<<< ', '>>>>>>> '].every((marker) => lines.some((line) => line.startsWith(marker)));
};

export function findBootBlockProblems(name: string, forecast: Forecast): string[] {
  const { blockFile } = forecast.profile;
  const isCut = (text: string): boolean => {
    const source = { ...forecast.source, files: { ...forecast.source.files, [blockFile]: text } };
    const file = findBootFile(bootForecast({ ...forecast, source }, 'main'), blockFile);
    return file !== undefined && isCutOrDropped(file);
  };
  const text = forecast.source.files[blockFile] ?? '';
  if (!isCut(text) || isCut(withoutBlock(text).text)) return [];
  return [`The boot block takes ${name}'s ${blockFile} over its limit. The file fits without the block.`];
}

/** Every constraint is treated as pinned, in each session kind that loads any file. */
export function describeCutConstraints(name: string, forecast: Forecast): string[] {
  const { block } = forecast;
  if (block?.inclusion[CONSTRAINTS] === 'no-room')
    return [`Some of ${name}'s constraints do not fit in the boot block.`];
  const cut = block?.constraints
    .map((constraint) => getConstraintLoading(forecast, constraint))
    .find((loading) => loading.cut.length > 0);
  return cut
    ? [`The boot block with ${name}'s constraints does not reach the prompt. ${describeConstraintLoading(cut)}.`]
    : [];
}

/** Constraints are unknown if Steward cannot read the file that contains the boot block. */
export function describeUnknownConstraints(name: string, { source, profile, block }: Forecast): string[] {
  const reason =
    block?.inclusion[CONSTRAINTS] === 'constraints' ? explainUnknownFile(source, profile.blockFile) : undefined;
  return reason ? [`It is unknown whether ${name}’s constraints reach the prompt. ${reason}.`] : [];
}

export interface DeployProblem {
  readonly agent: string;
  readonly message: string;
  /** For a pin that is cut: the workspace file that needs to fit. */
  readonly file?: string | undefined;
  /** Only for something that cannot be checked: how to make it checkable. */
  readonly next?: string | undefined;
}

/** How to make a pin or constraint checkable again. `file` is the file that contains it. */
export function getFixForUnknown(
  { syncState: { name, staleReason, expected } }: AgentBootInput,
  file: string | undefined,
): string {
  if (staleReason) return getRejoinHint(name);
  if (expected.machine?.problem) return 'Fix the runtime’s config on its machine.';
  if (getWithheldFiles(expected).includes(file ?? '')) return 'Remove the secret, and let its machine sync.';
  const skipReason = expected.skipped[file ?? ''] ?? Object.values(expected.skipped)[0];
  return skipReason ? getSkipReasonFix(skipReason) : 'Move the line to a file that syncs, or that git tracks.';
}

/** What cannot be checked. This fails `steward check`, but does not stop a deployment, because deploying may be the fix. */
export function findUncheckable(bootInput: AgentBootInput, pins: readonly PinState[]): DeployProblem[] {
  const { name } = bootInput.syncState;
  const forecast = buildForecast(bootInput);
  const messages = describeUnknownConstraints(name, forecast);
  if (forecast.staleReason && forecast.block?.constraints.length)
    messages.push(`${name}'s constraints cannot be checked. ${forecast.staleReason}.`);
  // A broken config is reported once, and not again for each pin.
  const unknownPins = pins.filter(({ status }) => status === 'unknown' && !forecast.hasBrokenConfig);
  return [
    ...messages.map((message) => ({ message, file: forecast.profile.blockFile })),
    ...unknownPins.map((state) => ({ message: describePinProblem(name, state), file: state.file })),
  ].map(({ message, file }) => ({ agent: name, message, next: getFixForUnknown(bootInput, file) }));
}

/** The problems that stop a deployment to this agent, unless the steward overrides them. */
export function findAgentDeployProblems(
  bootInput: AgentBootInput,
  { deployment, rendering }: NextDeployment,
  pins = checkPins(bootInput),
): DeployProblem[] {
  const { name, config, expected } = bootInput.syncState;
  const messages = Object.entries(diffFiles(deployment.base, deployment.approved)).flatMap(([path, text]) =>
    hasConflictMarkers(text ?? '') && !hasConflictMarkers(deployment.base[path] ?? '')
      ? [`${rendering.sources[path]} contains git's conflict markers.`]
      : [],
  );
  const deleted = Object.keys(deployment.base).filter((path) => !(path in deployment.approved));
  const folder = getAgentFolder(name);
  if (deleted.length > 1 && !Object.values(rendering.sources).some((source) => source.startsWith(folder)))
    messages.push(
      `${folder} is empty or missing, so this would delete ${pluralize(deleted.length, 'file')} from ${name}'s workspace.`,
    );

  for (const path of rendering.undelivered)
    messages.push(
      `${path} does not reach ${name}: another of its files has the same path, or its runtime has no such root folder.`,
    );
  const problem = expected.machine?.problem;
  if (problem && config.pins.length > 0)
    messages.push(`${name}'s pins cannot be checked, because its limits are unknown. ${problem}`);
  const forecast = buildForecast(bootInput);
  messages.push(...findBootBlockProblems(name, forecast), ...describeCutConstraints(name, forecast));
  return [
    ...messages.map((message) => ({ agent: name, message })),
    ...pins
      .filter(isPinBroken)
      .map((state) => ({ agent: name, message: describePinProblem(name, state), file: state.file })),
  ];
}
