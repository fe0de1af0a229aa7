import type { BootPreviewResult } from '../../../core/api/commands/boot.ts';
import { groupBy } from '../../../shared/base/collections.ts';
import { pickByKey } from '../../../shared/base/paths/files.ts';
import { SESSION_LABELS } from '../../../shared/base/sessions.ts';
import {
  formatEstimate,
  formatNumber,
  formatPercent,
  formatPrice,
  pluralize,
} from '../../../shared/base/text/format.ts';
import { getBootSurvival, type BootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { isInSubfolder } from '../../../shared/runtimes/common/boot/host.ts';
import { isBootUncertain } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatTable, indent, print, type Lines } from '../../common/output.ts';
import { parseLimit, parseNumber, resolveTarget, withTargetOptions, type TargetOptions } from './target.ts';

interface PreviewOptions extends TargetOptions {
  readonly fileLimit?: number;
  readonly totalLimit?: number;
  readonly price?: number;
  readonly startsPerDay?: number;
  readonly text?: boolean;
}

/** If more files than this are not loaded for the same reason, they share one line. */
const MAX_ROWS_PER_REASON = 6;

export const formatFileStatus = (file: Pick<BootFile, 'status' | 'survival'>): string =>
  file.status === 'cut' ? `${formatPercent(1 - file.survival)} cut` : file.status.replace('-', ' ');

/** Leaves out the source ranges, which are internal. */
export function toPreviewJson({ files, cost, ...preview }: BootPreviewResult): object {
  const { files: tokensByFile, ...total } = cost;
  return {
    ...preview,
    cost: total,
    files: files.map(({ name, status, injected, survival, reason, sourceSize, budgetUsed, limit }) => ({
      name,
      status,
      injected,
      survival,
      reason,
      sourceSize,
      budgetUsed,
      limit,
      tokens: tokensByFile[name] ?? 0,
    })),
  };
}

function formatCost({ cost: { tokens, perStart, perDay } }: BootPreviewResult): string {
  const money = [
    perStart !== null && `${formatPrice(perStart)} per session`,
    perDay !== null && `${formatPrice(perDay)} per day`,
  ].filter(Boolean);
  return `${formatEstimate(tokens)} tokens at the start of each session${money.length > 0 ? `, which cost ${money.join(', ')}` : ''}.`;
}

function formatPreview(boot: BootPreviewResult): Lines {
  const { spent, total } = boot.budget;
  const isNested = (file: BootFile): boolean =>
    file.status === 'not-loaded' &&
    isInSubfolder(file.name) &&
    (boot.files.length > 25 || file.name.startsWith('memory/'));
  const nested = boot.files.filter(isNested).length;
  const unloaded = boot.files.filter((file) => file.status === 'not-loaded' && !isNested(file));
  const groups = [...groupBy(unloaded, ({ reason }) => reason)].filter(
    ([, files]) => files.length > MAX_ROWS_PER_REASON,
  );
  const rows = boot.files
    .filter((file) => !isNested(file) && !groups.some(([, files]) => files.includes(file)))
    .map((file) => [
      file.name,
      formatFileStatus(file),
      file.status !== 'unknown' && (file.sourceSize || file.budgetUsed)
        ? `${formatNumber(file.budgetUsed)} / ${formatNumber(file.sourceSize)}`
        : '',
      file.status !== 'unknown' && file.injected ? formatEstimate(boot.cost.files[file.name] ?? 0) : '',
      file.reason,
    ]);
  return [
    `${boot.title}, ${SESSION_LABELS[boot.session].toLowerCase()}`,
    `${isBootUncertain(boot) ? 'An unknown share' : formatPercent(getBootSurvival(boot))} of the boot files reaches the prompt, using ${formatNumber(spent)}${total === null ? '' : ` of ${formatNumber(total)}`} ${boot.unit}.`,
    formatCost(boot),
    '',
    rows.length > 0
      ? formatTable([['File', 'Status', 'Sent / full size', 'Tokens', 'Why'], ...rows])
      : 'The runtime finds no file to load.',
    groups.map(([reason, files]) => ['', `${files.length} more files are not loaded. ${reason}.`]),
    nested > 0 && ['', `${pluralize(nested, 'more file')} in subfolders ${nested === 1 ? 'is' : 'are'} not loaded.`],
    boot.session === 'after-compaction' && ['', boot.compaction],
    boot.assumptions.length > 0 && ['', 'Assumed:', indent(boot.assumptions, '- ')],
  ];
}

const withoutUndefined = <T extends Record<string, unknown>>(values: T): Partial<T> =>
  pickByKey(values, (key) => values[key] !== undefined) as Partial<T>;

export function addPreviewCommand(program: CliCommand): void {
  withTargetOptions(program.fleetCommand('preview'))
    .description('Show what a runtime loads, what it cuts, and the cost.')
    .option('--file-limit <n>', 'try a different size limit per file', parseLimit)
    .option('--total-limit <n>', 'try a different size limit for all files together', parseLimit)
    .option('--price <n>', 'the price of a million input tokens (default: from steward.yaml)', parseNumber)
    .option('--starts-per-day <n>', 'sessions that the agent starts per day (default: from steward.yaml)', parseNumber)
    .option('--text', 'print the exact text of the prompt')
    .example('steward preview ~/.openclaw/workspace --runtime openclaw@2026.9.6 --session cron')
    .handle(async (run, target: string, options: PreviewOptions) => {
      const { fileLimit, totalLimit, price, startsPerDay } = options;
      const boot = await run.call('boot.preview', {
        ...resolveTarget(run, target, options),
        limits: withoutUndefined({ fileLimit, totalLimit }),
        rates: withoutUndefined({ price, startsPerDay }),
      });
      if (options.text && !run.wantsJson && !process.stdout.isTTY) {
        print(boot.prompt);
        return undefined;
      }
      return { json: toPreviewJson(boot), lines: options.text ? [boot.prompt] : formatPreview(boot) };
    });
}
