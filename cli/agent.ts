import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { ResultOf } from '../core/commands.ts';
import { owedNote, skippedNote } from '../shared/sync/delivery.ts';
import { count } from '../shared/text/wording.ts';
import { define, resolved, type Outcome } from './run.ts';

const WATCH_INTERVAL_MS = 60_000;

function roundOutcome(round: ResultOf<'sync.round'>): Outcome {
  const at = round.deployment === 0 ? 'has had no deployment yet' : `is at deployment ${round.deployment}`;
  const lines = [
    `${round.agent} ${at}. ${round.written.length > 0 ? `Changed ${count(round.written.length, 'file')}.` : 'No file was changed.'}${round.pushed ? ' Reported to the steward.' : ''}`,
    ...(round.held > 0
      ? [`${count(round.held, 'edit')} of the agent’s ${round.held === 1 ? 'is' : 'are'} held for review.`]
      : []),
    ...(round.owed.length > 0 ? [owedNote(round.owed)] : []),
    ...Object.entries(round.skipped).map(([file, oddity]) => skippedNote(file, oddity)),
  ];
  return { json: round, lines, problems: round.problems };
}

export function addAgentSide(program: Command): void {
  const agent = program
    .command('agent')
    .description('commands for an agent’s machine')
    .addHelpText('after', '\nExample:\n  steward agent sync');
  const inWorkspace = (name: string): Command =>
    agent.command(name).option('--workspace <dir>', 'the agent’s workspace', '.');

  define(
    inWorkspace('join')
      .description('join the workspace to a fleet, and sync once')
      .argument('<token>', 'from `steward invite`')
      .option('--config <file>', 'the runtime’s config, if it is neither beside the workspace nor in the home folder')
      .option('--home <dir>', 'the agent’s home folder, if it is not yours')
      .option('--install <dir>', 'where the runtime is installed, to read its version from, if it is not on the PATH'),
    'steward agent join steward1.eyJyZW1v… --workspace ~/.openclaw/workspace',
    async (run, token: string, options: { workspace: string; config?: string; home?: string; install?: string }) =>
      roundOutcome(
        await run.call('sync.join', {
          token,
          workspace: path.resolve(options.workspace),
          config: resolved(options.config),
          home: resolved(options.home),
          install: resolved(options.install),
        }),
      ),
  );

  define(
    inWorkspace('sync')
      .description('report what the agent wrote, and apply new deployments')
      .option('--watch', 'keep going, once a minute'),
    'steward agent sync --workspace ~/.openclaw/workspace',
    async (run, options: { workspace: string; watch?: boolean }) => {
      const round = async (): Promise<Outcome> =>
        roundOutcome(await run.call('sync.round', { workspace: path.resolve(options.workspace) }));
      if (!options.watch) return round();
      for (; ; await sleep(WATCH_INTERVAL_MS)) await run.report(round);
    },
  );
}
