import type { CommandResult } from '../../../core/api/commands/table.ts';
import { formatPercent } from '../../../shared/base/text/format.ts';
import { describeLedgerEvent } from '../../../shared/documents/ledger/describe.ts';
import { isCitationOutdated } from '../../../shared/review/memory/search-result.ts';
import { formatRuleLine } from '../../../shared/sync/boot-block/block.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatLocalTime, formatTable } from '../../common/output.ts';

function formatDecisionLines(recorded: CommandResult<'memory.decisions'>['decisions'][number]): string[] {
  const { id, agent, time, task, decision, reasoning, restsOn, isInferred, supersededBy } = recorded;
  return [
    `${id}  ${formatLocalTime(time)}  ${agent}, on “${task}”${supersededBy ? `, superseded by ${supersededBy}` : ''}`,
    `  ${decision}`,
    `  Why: ${reasoning}`,
    ...restsOn
      .filter(({ since }) => isCitationOutdated(since))
      .map(
        ({ since, path: file, text }) =>
          `  It ${isInferred ? 'had just read' : 'rests on'} this, since ${since}, in ${file}: ${text}`,
      ),
    '',
  ];
}

function formatReplay(replay: CommandResult<'ledger.replay'>): string[] {
  const { agent, at, snapshotAt, deployment, boot, constraints, events, since, decisions } = replay;
  const section = (title: string, lines: readonly string[]): string[] => [
    '',
    title,
    ...(lines.length > 0 ? lines : ['None.']).map((line) => line && `  ${line}`),
  ];
  return [
    `${agent} at ${formatLocalTime(at)}: deployment ${deployment}, on ${boot.runtime}. Its files are as reported at ${formatLocalTime(snapshotAt)}.`,
    ...section(
      'What booted, in a main session',
      formatTable(boot.files.map(({ name, status, survival }) => [name, status, formatPercent(survival)])),
    ),
    ...section(
      'Constraints in force',
      constraints.map((rule) => formatRuleLine(rule, false)),
    ),
    ...section('Decisions', decisions.flatMap(formatDecisionLines).slice(0, -1)),
    ...section(
      'What led up to it, the latest first',
      events.flatMap(({ time, event }) => [
        `${formatLocalTime(time)}  ${describeLedgerEvent(event).join(': ')}`,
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
      return { json: { decisions }, lines: decisions.flatMap(formatDecisionLines), ifEmpty: 'There is none.' };
    });

  program
    .fleetCommand('replay')
    .description('an agent at a moment: what booted, what it retrieved, its constraints and its decisions')
    .argument('<agent>', 'the agent')
    .option('--at <time>', 'such as 2026-03-23T09:00, or "2h ago"', 'now')
    .example('steward replay ops --at 2026-03-23T09:00')
    .handle(async (run, agent: string, { at }: { at: string }) => {
      const result = await run.call('ledger.replay', { root: run.root, agent, at });
      return { json: result, lines: formatReplay(result), warnings: result.doubt ? [result.doubt] : [] };
    });
}
