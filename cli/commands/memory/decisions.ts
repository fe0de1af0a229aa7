import type { CommandResult } from '../../../core/api/commands/table.ts';
import { formatPercent } from '../../../shared/base/text/format.ts';
import { describeLedgerEvent } from '../../../shared/documents/ledger/describe.ts';
import { formatCitationSource, isCitationOutdated } from '../../../shared/review/memory/search-result.ts';
import { formatConstraintLine } from '../../../shared/sync/boot-block/block.ts';
import type { CliCommand } from '../../common/command.ts';
import { flattenLines, formatLocalTime, formatTable, indent, type Lines } from '../../common/output.ts';

const CITATION_LABELS = {
  stands: '',
  changed: ' (later changed)',
  rejected: ' (later rejected)',
  unknown: ' (may have changed)',
};

function formatDecisionLines(agentDecision: CommandResult<'memory.decisions'>['decisions'][number]): Lines {
  const { id, agent, time, task, decision, reasoning, restsOn, isInferred, supersededBy } = agentDecision;
  const outdated = restsOn.filter(({ since }) => isCitationOutdated(since));
  const verb = isInferred ? 'had just read' : 'cites';
  return [
    `${id}  ${formatLocalTime(time)}  ${agent}, on “${task}”${supersededBy ? `, superseded by ${supersededBy}` : ''}`,
    indent([decision, `Why: ${reasoning}`]),
    outdated.map(({ since, path, text }) => `  It ${verb} this text in ${path}, which was later ${since}: ${text}`),
    '',
  ];
}

function formatReplay(replay: CommandResult<'ledger.replay'>): Lines {
  const { agent, at, snapshotAt, deployment, boot, constraints, events, since, decisions } = replay;
  const section = (title: string, lines: string[]): Lines => ['', title, indent(lines.length > 0 ? lines : 'None.')];
  const fileRows = boot.files.map(({ name, status, survival }) => [name, status, formatPercent(survival)]);
  const constraintLines = constraints.map((constraint) => formatConstraintLine(constraint, false));
  const eventLines = events.flatMap(({ time, event }) => [
    `${formatLocalTime(time)}  ${describeLedgerEvent(event).join(': ')}`,
    ...(event.kind === 'retrieval' ? event.entries : []).map(
      (cited) => `    ${formatCitationSource(cited)}${CITATION_LABELS[since[cited.id] ?? 'unknown']}: ${cited.text}`,
    ),
  ]);
  return [
    `${agent} at ${formatLocalTime(at)}: deployment ${deployment}, on ${boot.runtime}. Its files are from the snapshot of ${formatLocalTime(snapshotAt)}.`,
    section('Files in the prompt of a main session', formatTable(fileRows)),
    section('Active constraints', constraintLines),
    section('Decisions', flattenLines(decisions.map(formatDecisionLines)).slice(0, -1)),
    section('Earlier events, newest first', eventLines),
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
        return { json: shared, lines: `Added it to ${shared.path}. All agents can find it after the next deployment.` };
      }
      const all = await run.call('memory.decisions', { root: run.root, agent });
      const decisions = all.decisions.filter((each) => !shaken || each.isShaken);
      return { json: { decisions }, lines: decisions.map(formatDecisionLines), ifEmpty: 'No decisions were found.' };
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
      return { json: result, lines: formatReplay(result), warnings: result.ledgerProblem };
    });
}
