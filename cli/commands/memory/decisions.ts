import type { CommandResult } from '../../../core/api/commands/table.ts';
import { formatPercent } from '../../../shared/base/text/format.ts';
import { describeLedgerEvent } from '../../../shared/documents/ledger/describe.ts';
import { isCitationOutdated } from '../../../shared/review/memory/search-result.ts';
import { formatRuleLine } from '../../../shared/sync/boot-block/block.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatLocalTime, formatTable } from '../../common/output.ts';

const CITATION_LABELS = {
  stands: '',
  changed: ' (later changed)',
  rejected: ' (later rejected)',
  unknown: ' (may have changed)',
};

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
          `  It ${isInferred ? 'had just read' : 'cites'} this text in ${file}, which was later ${since}: ${text}`,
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
    `${agent} at ${formatLocalTime(at)}: deployment ${deployment}, on ${boot.runtime}. Its files are from the snapshot of ${formatLocalTime(snapshotAt)}.`,
    ...section(
      'Files in the prompt of a main session',
      formatTable(boot.files.map(({ name, status, survival }) => [name, status, formatPercent(survival)])),
    ),
    ...section(
      'Active constraints',
      constraints.map((rule) => formatRuleLine(rule, false)),
    ),
    ...section('Decisions', decisions.flatMap(formatDecisionLines).slice(0, -1)),
    ...section(
      'Earlier events, newest first',
      events.flatMap(({ time, event }) => [
        `${formatLocalTime(time)}  ${describeLedgerEvent(event).join(': ')}`,
        ...(event.kind === 'retrieval' ? event.entries : []).map(
          ({ id, path: file, text }) => `    ${file}${CITATION_LABELS[since[id] ?? 'unknown']}: ${text}`,
        ),
      ]),
    ),
  ];
}

export function addDecisionCommands(program: CliCommand): void {
  program
    .fleetCommand('decisions')
    .description('List the agents’ recorded decisions, with their reasons.')
    .option('--agent <name>', 'only this agent’s decisions')
    .option('--shaken', 'only decisions that cite text which was later changed or rejected')
    .option('--share <id>', 'share this decision with all agents')
    .example('steward decisions --shaken')
    .handle(async (run, { agent, shaken, share }: { agent?: string; shaken?: boolean; share?: string }) => {
      if (share !== undefined) {
        const shared = await run.call('memory.shareDecision', { root: run.root, id: share });
        return {
          json: shared,
          lines: [`Added it to ${shared.path}. All agents can find it after the next deployment.`],
        };
      }
      const decisions = (await run.call('memory.decisions', { root: run.root, agent })).decisions.filter(
        (each) => !shaken || each.isShaken,
      );
      return {
        json: { decisions },
        lines: decisions.flatMap(formatDecisionLines),
        ifEmpty: 'No decisions were found.',
      };
    });

  program
    .fleetCommand('replay')
    .description(
      'Show what an agent knew at a given time. That is its prompt, search results, constraints and decisions.',
    )
    .argument('<agent>', 'the agent')
    .option('--at <time>', 'such as 2026-03-23T09:00, or "2h ago"', 'now')
    .example('steward replay ops --at 2026-03-23T09:00')
    .handle(async (run, agent: string, { at }: { at: string }) => {
      const result = await run.call('ledger.replay', { root: run.root, agent, at });
      return { json: result, lines: formatReplay(result), warnings: result.doubt ? [result.doubt] : [] };
    });
}
