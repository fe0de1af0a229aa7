import fs from 'node:fs';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { SESSION_NAMES, SESSIONS, survivalOf, type Boot, type BootFile, type Session } from '../shared/boot/boot.ts';
import { profileFor, titleOf } from '../shared/boot/runtimes.ts';
import { StewardError } from '../shared/errors.ts';
import { AGENT_NAME, agentFolder, CONFIG_FILE } from '../shared/fleet/layout.ts';
import { count, number, percent } from '../shared/text/wording.ts';
import { table } from './output.ts';
import { define, inFleet, resolved, type Invocation } from './run.ts';

interface PreviewOptions {
  readonly runtime?: string;
  readonly session: Session;
  readonly config?: string;
  readonly home?: string;
  readonly cwd?: string;
  readonly at?: string;
  readonly text?: boolean;
}

const statusOf = (file: BootFile): string =>
  file.status === 'cut' ? `${percent(1 - file.survival)} cut` : file.status.replace('-', ' ');

function describe(boot: Boot): string[] {
  const profile = profileFor(boot.runtime, boot.version);
  const { spent, total } = boot.budget;
  const isNested = (file: BootFile): boolean => file.status === 'not-loaded' && file.name.includes('/');
  const nested = boot.files.filter(isNested);
  const rows = boot.files
    .filter((file) => !isNested(file))
    .map((file) => [
      file.name,
      statusOf(file),
      file.written || file.charged ? `${number(file.charged)} / ${number(file.written)}` : '',
      file.reason,
    ]);
  return [
    `${titleOf(profile)}, ${SESSION_NAMES[boot.session].toLowerCase()}`,
    `${percent(survivalOf(boot))} of the boot files arrives. ${number(spent)}${total === null ? '' : ` of ${number(total)}`} ${profile.unit} are spent.`,
    '',
    ...table([['File', 'Status', 'Sent / written', 'Why'], ...rows]),
    ...(nested.length > 0
      ? ['', `${count(nested.length, 'more file')} in folders ${nested.length === 1 ? 'is' : 'are'} not loaded.`]
      : []),
    ...(boot.assumptions.length > 0
      ? ['', 'Assumed:', ...boot.assumptions.map((assumption) => `- ${assumption}`)]
      : []),
  ];
}

function bootOf(
  run: Invocation,
  target: string,
  { runtime, session, at, cwd, home, config }: PreviewOptions,
): Promise<Boot> {
  const given = { runtime, session, at, cwd, home: resolved(home), config: resolved(config) };
  const inAFleet = run.namesFleet || fs.existsSync(path.join(run.root, CONFIG_FILE));
  const isAgent =
    inAFleet &&
    AGENT_NAME.test(target) &&
    (!fs.existsSync(target) || fs.existsSync(path.join(run.root, agentFolder(target))));
  if (isAgent) return run.call('boot.agent', { root: run.root, agent: target, ...given });
  if (fs.existsSync(path.join(target, CONFIG_FILE))) {
    throw new StewardError(
      'invalid',
      `${path.resolve(target)} is a fleet, and no agent boots from it.`,
      'Name one of its agents: `steward preview NAME --fleet FOLDER`.',
    );
  }
  return run.call('boot.folder', { folder: path.resolve(target), ...given });
}

export function addPreview(program: Command): void {
  const command = inFleet(program.command('preview'))
    .description('show what a runtime loads at boot, and what it cuts')
    .argument('<folder|agent>', 'a workspace, which is only read; or an agent, as it will be after the next deployment')
    .option('--runtime <name[@version]>', 'the runtime (default: guessed)')
    .addOption(new Option('--session <kind>', 'the kind of session').choices(SESSIONS).default('main'))
    .option('--config <file>', 'the runtime’s own config (default: found beside the workspace, or in the home folder)')
    .option('--home <dir>', 'the agent’s home folder')
    .option('--cwd <subdir>', 'where in the workspace the runtime starts')
    .option('--at <path>', 'the workspace’s absolute path on the agent’s machine')
    .option('--text', 'print the exact text');

  define(
    command,
    'steward preview ~/.openclaw/workspace --runtime openclaw@2026.9.6 --session cron',
    async (run, target: string, options: PreviewOptions) => {
      const boot = await bootOf(run, target, options);
      const files = boot.files.map(({ name, status, injected, survival, reason, written, charged, limit }) => ({
        name,
        status,
        injected,
        survival,
        reason,
        written,
        charged,
        limit,
      }));
      if (options.text && !run.wantsJson && !process.stdout.isTTY) return void process.stdout.write(boot.prompt);
      return { json: { ...boot, files }, lines: options.text ? [boot.prompt] : describe(boot) };
    },
  );
}
