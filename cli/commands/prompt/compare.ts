import type { ResultOf } from '../../../core/api/commands/table.ts';
import { about, count, percent } from '../../../shared/base/text/wording.ts';
import { isBroken } from '../../../shared/preview/pins/check.ts';
import type { Section } from '../../../shared/preview/upgrade/upgrade.ts';
import { fileIn, isWanted, survivalOf } from '../../../shared/runtimes/common/boot/boot.ts';
import { isUncertain } from '../../../shared/runtimes/common/boot/unseen.ts';
import { labelOf } from '../../../shared/sync/fleet/pin.ts';
import type { CliCommand } from '../../common/command.ts';
import { table } from '../../output.ts';
import { previewJson, statusOf } from './preview.ts';
import { targetFrom, withTarget, type TargetOptions } from './target.ts';

const listOf = (heading: string, items: readonly string[]): string[] =>
  items.length > 0 ? ['', heading, ...items.map((item) => `- ${item}`)] : [];

const sectionLine = ({ file, title, whole, lines }: Section): string =>
  `${title}, in ${file}${whole ? '' : ` (${count(lines, 'line')} of it)`}`;

function describe({ before, after, steps, lost, gained }: ResultOf<'boot.upgrade'>): string[] {
  const sides = [before, after];
  const names = new Set(sides.flatMap(({ files }) => files.filter(isWanted).map(({ name }) => name)));
  const fateIn = (side: typeof before, name: string): string =>
    statusOf(fileIn(side, name) ?? { status: 'missing', survival: 0 });
  return [
    ...table([
      ['', ...sides.map(({ title }) => title)],
      ['Arrives', ...sides.map((side) => (isUncertain(side) ? 'unknown' : percent(survivalOf(side))))],
      ['Tokens', ...sides.map(({ cost }) => about(cost.tokens))],
      ...[...names].map((name) => [name, ...sides.map((side) => fateIn(side, name))]),
    ]),
    ...listOf('Its migration:', steps),
    ...(lost.length > 0
      ? listOf('These sections stop arriving:', lost.map(sectionLine))
      : ['', 'No section stops arriving.']),
    ...listOf('These start arriving:', gained.map(sectionLine)),
    ...listOf(
      'These pins would not hold:',
      after.pins.filter(isBroken).map(({ pin, reason }) => `${labelOf(pin)}: ${reason}`),
    ),
    ...listOf(
      'These pins cannot be checked:',
      after.pins.flatMap(({ pin, status, reason }) => (status === 'unknown' ? `${labelOf(pin)}: ${reason}` : [])),
    ),
    ...listOf('Assumed:', after.assumptions),
  ];
}

export function addCompare(program: CliCommand): void {
  withTarget(program.fleetCommand('compare'))
    .description('preview an upgrade: two versions side by side, and the sections that stop arriving')
    .option('--to <version>', 'the other version (default: the one that its machine reports, or else the newest)')
    .option('--no-migration', 'leave out what the runtime’s own migration does to the files')
    .example('steward compare ops --to 2026.9.6')
    .handle(async (run, target: string, options: TargetOptions & { to?: string; migration: boolean }) => {
      const upgrade = await run.call('boot.upgrade', {
        ...targetFrom(run, target, options),
        to: options.to,
        migrate: options.migration,
      });
      const json = { ...upgrade, before: previewJson(upgrade.before), after: previewJson(upgrade.after) };
      return { json, lines: describe(upgrade) };
    });
}
