import type { Preview } from '../../../core/api/commands/boot.ts';
import { pickFiles } from '../../../shared/base/paths/paths.ts';
import { about, amount, count, number, percent } from '../../../shared/base/text/wording.ts';
import { SESSION_NAMES } from '../../../shared/base/sessions.ts';
import { survivalOf, type BootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { isInFolder } from '../../../shared/runtimes/common/boot/host.ts';
import { isUncertain } from '../../../shared/runtimes/common/boot/unseen.ts';
import type { CliCommand } from '../../common/command.ts';
import { print, table } from '../../output.ts';
import { aLimit, aNumber, targetFrom, withTarget, type TargetOptions } from './target.ts';

interface PreviewOptions extends TargetOptions {
  readonly fileLimit?: number;
  readonly totalLimit?: number;
  readonly price?: number;
  readonly startsPerDay?: number;
  readonly text?: boolean;
}

export const statusOf = (file: Pick<BootFile, 'status' | 'survival'>): string =>
  file.status === 'cut' ? `${percent(1 - file.survival)} cut` : file.status.replace('-', ' ');

/** The fields that scripts may rely on. The ranges are Steward's own affair. */
export function previewJson({ files, cost, ...preview }: Preview): object {
  const { files: tokensOf, ...total } = cost;
  return {
    ...preview,
    cost: total,
    files: files.map(({ name, status, injected, survival, reason, written, charged, limit }) => ({
      name,
      status,
      injected,
      survival,
      reason,
      written,
      charged,
      limit,
      tokens: tokensOf[name] ?? 0,
    })),
  };
}

function costLine({ cost: { tokens, perStart, perDay } }: Preview): string {
  const money = [
    perStart !== null && `${amount(perStart)} a start`,
    perDay !== null && `${amount(perDay)} a day`,
  ].filter(Boolean);
  return `${about(tokens)} tokens at every start${money.length > 0 ? `: ${money.join(', ')}` : ''}.`;
}

function describe(boot: Preview): string[] {
  const { spent, total } = boot.budget;
  const isNested = (file: BootFile): boolean =>
    file.status === 'not-loaded' &&
    isInFolder(file.name) &&
    (boot.files.length > 25 || file.name.startsWith('memory/'));
  const nested = boot.files.filter(isNested);
  const rows = boot.files
    .filter((file) => !isNested(file))
    .map((file) => [
      file.name,
      statusOf(file),
      file.status !== 'unknown' && (file.written || file.charged)
        ? `${number(file.charged)} / ${number(file.written)}`
        : '',
      file.status !== 'unknown' && file.injected ? about(boot.cost.files[file.name] ?? 0) : '',
      file.reason,
    ]);
  return [
    `${boot.title}, ${SESSION_NAMES[boot.session].toLowerCase()}`,
    `${isUncertain(boot) ? 'It is unknown how much' : percent(survivalOf(boot))} of the boot files arrives. ${number(spent)}${total === null ? '' : ` of ${number(total)}`} ${boot.unit} are spent.`,
    costLine(boot),
    '',
    ...(rows.length > 0
      ? table([['File', 'Status', 'Sent / written', 'Tokens', 'Why'], ...rows])
      : ['It finds no file to load.']),
    ...(nested.length > 0
      ? ['', `${count(nested.length, 'more file')} in folders ${nested.length === 1 ? 'is' : 'are'} not loaded.`]
      : []),
    ...(boot.session === 'after-compaction' ? ['', boot.compaction] : []),
    ...(boot.assumptions.length > 0
      ? ['', 'Assumed:', ...boot.assumptions.map((assumption) => `- ${assumption}`)]
      : []),
  ];
}

const given = <T extends Record<string, unknown>>(values: T): Partial<T> =>
  pickFiles(values, (key) => values[key] !== undefined) as Partial<T>;

export function addPreview(program: CliCommand): void {
  withTarget(program.fleetCommand('preview'))
    .description('show what a runtime loads at boot, what it cuts, and what that costs')
    .option('--file-limit <n>', 'what if the limit per file were this', aLimit)
    .option('--total-limit <n>', 'what if the total budget were this', aLimit)
    .option('--price <n>', 'of a million input tokens (default: as in steward.yaml)', aNumber)
    .option('--starts-per-day <n>', 'how often the agent boots (default: as in steward.yaml)', aNumber)
    .option('--text', 'print the exact text')
    .example('steward preview ~/.openclaw/workspace --runtime openclaw@2026.9.6 --session cron')
    .handle(async (run, target: string, options: PreviewOptions) => {
      const { fileLimit, totalLimit, price, startsPerDay } = options;
      const boot = await run.call('boot.preview', {
        ...targetFrom(run, target, options),
        limits: given({ fileLimit, totalLimit }),
        rates: given({ price, startsPerDay }),
      });
      if (options.text && !run.wantsJson && !process.stdout.isTTY) {
        print(boot.prompt);
        return undefined;
      }
      return { json: previewJson(boot), lines: options.text ? [boot.prompt] : describe(boot) };
    });
}
