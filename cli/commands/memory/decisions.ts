import type { ResultOf } from '../../../core/api/commands/table.ts';
import { percent } from '../../../shared/base/text/wording.ts';
import { eventWords } from '../../../shared/documents/ledger/words.ts';
import { isGone } from '../../../shared/review/memory/found.ts';
import { ruleLine } from '../../../shared/sync/boot-block/block.ts';
import type { CliCommand } from '../../common/command.ts';
import { localTime, table } from '../../output.ts';

function decisionLines(recorded: ResultOf<'memory.decisions'>['decisions'][number]): string[] {
  const { id, agent, time, task, decision, reasoning, restsOn, isInferred, supersededBy } = recorded;
  return [
    `${id}  ${localTime(time)}  ${agent}, on “${task}”${supersededBy ? `, superseded by ${supersededBy}` : ''}`,
    `  ${decision}`,
    `  Why: ${reasoning}`,
    ...restsOn
      .filter(({ since }) => isGone(since))
      .map(
        ({ since, path: file, text }) =>
          `  It ${isInferred ? 'had just read' : 'rests on'} this, since ${since}, in ${file}: ${text}`,
      ),
    '',
  ];
}

function replayLines(replay: ResultOf<'ledger.replay'>): string[] {
  const { agent, at, snapshotAt, deployment, boot, constraints, events, since, decisions } = replay;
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

export function addDecisionCommands(program: CliCommand): void {
  program
    .fleetCommand('decisions')
    .description('what the agents have decided, and why')
    .option('--agent <name>', 'only this agent’s')
    .option('--shaken', 'only those that rest on text since changed or rejected')
    .option('--share <id>', 'add this one to the decisions that all agents get')
    .example('steward decisions --shaken')
    .handle(async (run, { agent, shaken, share }: { agent?: string; shaken?: boolean; share?: string }) => {
      if (share !== undefined) {
        const shared = await run.call('memory.shareDecision', { root: run.root, id: share });
        return { json: shared, lines: [`It is in ${shared.path}. All agents can find it after the next deployment.`] };
      }
      const decisions = (await run.call('memory.decisions', { root: run.root, agent })).decisions.filter(
        (each) => !shaken || each.isShaken,
      );
      return { json: { decisions }, lines: decisions.flatMap(decisionLines), ifEmpty: 'There is none.' };
    });

  program
    .fleetCommand('replay')
    .description('an agent at a moment: what booted, what it retrieved, its constraints and its decisions')
    .argument('<agent>', 'the agent')
    .option('--at <time>', 'such as 2026-03-23T09:00, or "2h ago"', 'now')
    .example('steward replay ops --at 2026-03-23T09:00')
    .handle(async (run, agent: string, { at }: { at: string }) => {
      const result = await run.call('ledger.replay', { root: run.root, agent, at });
      return { json: result, lines: replayLines(result), warnings: result.doubt ? [result.doubt] : [] };
    });
}
