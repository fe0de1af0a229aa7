import { isLosing } from '../boot/boot.ts';
import { bootOf, forecastOf, type AgentSubject } from '../boot/subject.ts';
import { withoutBlock } from '../boot/block-region.ts';
import { CONSTRAINTS } from '../boot/block.ts';
import { editsBetween } from '../files/paths.ts';
import { agentFolder } from '../fleet/layout.ts';
import { count } from '../text/wording.ts';
import { unitTexts } from '../text/units.ts';
import type { Unsent } from './steward.ts';

const hasConflictMarkers = (text: string): boolean => {
  const lines = text.includes('<<<<<<< ') ? unitTexts(text) : [];
  return ['<<<<<<< ', '>>>>>>> '].every((marker) => lines.some((line) => line.startsWith(marker)));
};

/** What should stop a deployment to this agent, unless the steward overrides it. */
export function faultsOf(subject: AgentSubject, { deployment, rendering }: Unsent): string[] {
  const { name } = subject.standing;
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
  if (rendering.block.carried[CONSTRAINTS] === 'no-room')
    faults.push(`Some of ${name}'s constraints do not fit in the boot block.`);

  const forecast = forecastOf(subject);
  const { blockFile } = forecast.profile;
  const isCut = (text: string): boolean => {
    const source = { ...forecast.source, files: { ...forecast.source.files, [blockFile]: text } };
    return bootOf({ ...forecast, source }, 'main').files.some((file) => file.name === blockFile && isLosing(file));
  };
  const carrier = forecast.source.files[blockFile] ?? '';
  if (deployment.block && isCut(carrier) && !isCut(withoutBlock(carrier).text)) {
    faults.push(`The boot block takes ${name}'s ${blockFile} over its limit, which it fitted without it.`);
  }
  return faults;
}
