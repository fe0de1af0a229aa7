import path from 'node:path';
import type { Command } from 'commander';
import type { ResultOf } from '../core/api/commands/table.ts';
import type { Problem } from '../shared/base/errors.ts';
import { percent } from '../shared/base/text/wording.ts';
import { isSound } from '../shared/documents/ledger/chain.ts';
import { eventWords } from '../shared/documents/ledger/words.ts';
import { ruleLine } from '../shared/sync/boot-block/block.ts';
import { decisionLines } from './memory.ts';
import { localTime, table } from './output.ts';
import { define, inFleet } from './run.ts';

function replayLines({
  agent,
  at,
  snapshotAt,
  deployment,
  boot,
  constraints,
  events,
  since,
  decisions,
}: ResultOf<'ledger.replay'>): string[] {
  const section = (title: string, lines: readonly string[]): string[] => [
    '',
    title,
    ...(lines.length > 0 ? lines : ['None.']).map((line) => line && `  ${line}`),
  ];
  return [
    `${agent} at ${localTime(at)}: deployment ${deployment}, on ${boot.runtime}. Its files are as reported at ${localTime(snapshotAt)}.`,
    ...section(
      'What booted, in a main session',
      table(boot.files.map(({ name, status, survival }) => [name, status, percent(survival)])),
    ),
    ...section(
      'Constraints in force',
      constraints.map((rule) => ruleLine(rule, false)),
    ),
    ...section('Decisions', decisions.flatMap(decisionLines).slice(0, -1)),
    ...section(
      'What led up to it, the latest first',
      events.flatMap(({ time, event }) => [
        `${localTime(time)}  ${eventWords(event).join(': ')}`,
        ...(event.kind === 'retrieval' ? event.entries : []).map(
          ({ id, path: file, text }) => `    ${file}${since[id] === 'stands' ? '' : `, since ${since[id]}`}: ${text}`,
        ),
      ]),
    ),
  ];
}

export function addLedgerCommands(program: Command): void {
  const ledger = program
    .command('ledger')
    .description('each machine’s signed log')
    .addHelpText('after', '\nExample:\n  steward ledger verify');

  define(
    inFleet(ledger.command('verify'))
      .description('check every agent’s chain against the head that this computer last saw')
      .option('--workspace <dir>', 'check this workspace’s own files instead, on the agent’s machine'),
    'steward ledger verify',
    async (run, { workspace }: { workspace?: string }) => {
      const result = await (workspace === undefined
        ? run.call('ledger.verify', { root: run.root })
        : run.call('ledger.verifyHere', { workspace: path.resolve(workspace) }));
      const problems = result.chains
        .filter((chain) => !isSound(chain))
        .map(({ agent, verdict, message }): Problem => ({
          kind: 'refused',
          message: `${agent}’s ledger is ${verdict}. ${message}`,
          next: 'Find out who can write to Steward’s folder on its machine. `steward ledger accept AGENT` goes on from what is left.',
        }));
      const lines = table(
        result.chains.map(({ agent, machine, folder, verdict, message }) => [
          agent,
          verdict,
          message,
          folder ?? `machine ${machine.slice(0, 8)}`,
        ]),
      );
      const isEmpty = lines.length + result.unchecked.length === 0;
      return {
        json: result,
        lines: isEmpty ? ['No machine has reported a ledger yet.'] : lines,
        problems: [...problems, ...result.unchecked],
      };
    },
  );

  define(
    inFleet(ledger.command('accept'))
      .description('believe an agent’s ledger as it now is, once you have looked into a loss')
      .argument('<agent>', 'the agent'),
    'steward ledger accept ops',
    async (run, agent: string) => {
      const result = await run.call('ledger.accept', { root: run.root, agent });
      return result.problem
        ? { json: result, lines: [], problems: [result.problem] }
        : { json: result, lines: [`${agent}’s ledger is believed as it now is.`] };
    },
  );

  define(
    inFleet(program.command('replay'))
      .description('an agent at a moment: what booted, what it retrieved, its constraints and its decisions')
      .argument('<agent>', 'the agent')
      .option('--at <time>', 'such as 2026-03-23T09:00, or "2h ago"', 'now'),
    'steward replay ops --at 2026-03-23T09:00',
    async (run, agent: string, { at }: { at: string }) => {
      const result = await run.call('ledger.replay', { root: run.root, agent, at });
      return { json: result, lines: replayLines(result), warnings: result.doubt ? [result.doubt] : [] };
    },
  );
}
