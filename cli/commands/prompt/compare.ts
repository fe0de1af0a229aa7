import type { CommandResult } from '../../../core/api/commands/table.ts';
import { formatEstimate, formatPercent, pluralize } from '../../../shared/base/text/format.ts';
import { isPinBroken } from '../../../shared/preview/pins/check.ts';
import type { UpgradeSection } from '../../../shared/preview/upgrade/upgrade.ts';
import { findBootFile, getBootSurvival, isAttemptedOrUnknown } from '../../../shared/runtimes/common/boot/boot.ts';
import { isBootUncertain } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import { formatPin } from '../../../shared/sync/fleet/pin.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatTable, indent, type Lines } from '../../common/output.ts';
import { formatFileStatus, toPreviewJson } from './preview.ts';
import { resolveTarget, withTargetOptions, type TargetOptions } from './target.ts';

const formatBulletList = (heading: string, items: readonly string[]): Lines =>
  items.length > 0 && ['', heading, indent(items, '- ')];

const formatSection = ({ file, title, whole, lines }: UpgradeSection): string =>
  `${title}, in ${file}${whole ? '' : ` (${pluralize(lines, 'line')} of it)`}`;

function formatComparison({ before, after, steps, lost, gained }: CommandResult<'boot.upgrade'>): Lines {
  const sides = [before, after];
  const names = new Set(sides.flatMap(({ files }) => files.filter(isAttemptedOrUnknown).map(({ name }) => name)));
  const describeFile = (side: typeof before, name: string): string =>
    formatFileStatus(findBootFile(side, name) ?? { status: 'missing', survival: 0 });
  const shares = sides.map((side) => (isBootUncertain(side) ? 'unknown' : formatPercent(getBootSurvival(side))));
  const describePin = ({ pin, reason }: (typeof after.pins)[number]): string => `${formatPin(pin)}: ${reason}`;
  const unknownPins = after.pins.filter(({ status }) => status === 'unknown');
  return [
    formatTable([
      ['', ...sides.map(({ title }) => title)],
      ['In the prompt', ...shares],
      ['Tokens', ...sides.map(({ cost }) => formatEstimate(cost.tokens))],
      ...[...names].map((name) => [name, ...sides.map((side) => describeFile(side, name))]),
    ]),
    formatBulletList('The runtime’s migration:', steps),
    formatBulletList('These sections no longer reach the prompt:', lost.map(formatSection)),
    lost.length === 0 && ['', 'No section is lost from the prompt.'],
    formatBulletList('These sections now reach the prompt:', gained.map(formatSection)),
    formatBulletList('These pins would fail:', after.pins.filter(isPinBroken).map(describePin)),
    formatBulletList('These pins cannot be checked:', unknownPins.map(describePin)),
    formatBulletList('Assumed:', after.assumptions),
  ];
}

export function addCompareCommand(program: CliCommand): void {
  withTargetOptions(program.fleetCommand('compare'))
    .description(
      'Preview a runtime upgrade. It shows two versions side by side, and the sections that the prompt would lose.',
    )
    .option('--to <version>', 'the other version (default: the one that its machine reports, or else the newest)')
    .option('--no-migration', 'ignore the changes that the runtime’s own migration makes to the files')
    .example('steward compare ops --to 2026.9.6')
    .handle(async (run, target: string, options: TargetOptions & { to?: string; migration: boolean }) => {
      const input = { ...resolveTarget(run, target, options), to: options.to, migrate: options.migration };
      const upgrade = await run.call('boot.upgrade', input);
      const json = { ...upgrade, before: toPreviewJson(upgrade.before), after: toPreviewJson(upgrade.after) };
      return { json, lines: formatComparison(upgrade) };
    });
}
