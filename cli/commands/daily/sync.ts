import type { CommandResult } from '../../../core/api/commands/table.ts';
import { groupBy } from '../../../shared/base/collections.ts';
import {
  formatList,
  formatNumber,
  formatPercent,
  formatShortList,
  pluralize,
} from '../../../shared/base/text/format.ts';
import type { Alert, AlertKind } from '../../../shared/monitoring/alerts/alert.ts';
import {
  DELIVERY_LABELS,
  describeFleetMerge,
  type Delivery,
  type FleetMergeResult,
} from '../../../shared/preview/deploy/delivery.ts';
import { getPlanVersion } from '../../../shared/preview/deploy/version.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatAlertWithAgent, formatVersionChanges } from '../../common/format.ts';
import { formatFileDiff, formatTable, indent, type Lines } from '../../common/output.ts';
import { formatRuleResults } from './format-rules.ts';

/** The output of `pull` already covers these, so they are not repeated as warnings. */
const ALERTS_IN_PULL_OUTPUT: readonly AlertKind[] = [
  'delivery',
  'sync-failed',
  'new-machine',
  'unsigned-edits',
  'new-version',
  'not-joined',
];

/** Agents that have the same reason share one line. */
function formatDeliveryReasons(agents: readonly (Delivery & { readonly name: string })[]): string[] {
  const all = agents.flatMap(({ name, reasons }) => reasons.map((reason) => ({ name, reason })));
  return [...groupBy(all, ({ reason }) => reason)].map(
    ([reason, group]) => `\n${group.map(({ name }) => name).join(', ')}: ${reason}`,
  );
}

/** Alerts of one kind have similar text. If there are three or more, only the first is printed. */
const summarizeAlerts = (alerts: readonly Alert[]): Lines =>
  [...groupBy(alerts, ({ kind }) => kind).values()].map((group) => {
    const lines = group.map(formatAlertWithAgent);
    if (group.length < 3) return lines;
    const agents = formatShortList([...new Set(group.slice(1).map(({ agent }) => agent ?? 'the fleet'))]);
    return [
      lines[0],
      `  There are ${group.length - 1} more alerts like this, for ${agents}. \`steward status\` lists them.`,
    ];
  });

function formatMergeLines(merged: FleetMergeResult): Lines {
  const note = describeFleetMerge(merged);
  return note ? [note, ''] : [];
}

/** Describes what a deployment would do to one agent. */
function formatPlan(plan: CommandResult<'sync.plan'>[number]): Lines {
  const { name, before, after, isUnknown, unit, bootChanges, files, faults, notes, decisions } = plan;
  const share = isUnknown ? 'unknown' : `${formatPercent(before.survival)} → ${formatPercent(after.survival)}`;
  const boot = `Share of the boot files in the prompt: ${share}. Size: ${formatNumber(before.spent)} → ${formatNumber(after.spent)} ${unit}`;
  const details = [
    faults.map(({ message }) => message),
    notes,
    bootChanges.map(({ name: file, lost, left, regained }) => [
      lost.length > 0 && `Now cut from ${file}: ${formatList(lost)}`,
      left.length > 0 && `No longer loaded from ${file}: ${formatList(left)}`,
      regained.length > 0 && `No longer cut from ${file}: ${formatList(regained)}`,
    ]),
    files.map(formatFileDiff),
  ];
  const title = `${name}: ${pluralize(files.length, 'file')}, ${pluralize(decisions, 'decision')}. ${boot}.`;
  return [title, indent(details), ''];
}

const formatDeliveryRow = ({ name, state, deployment }: Delivery & { name: string }, note = ''): string[] => [
  name,
  DELIVERY_LABELS[state],
  deployment === 0 ? '' : `deployment ${deployment}${note}`,
];

function formatDeployResult({ agents, forced, ...merged }: CommandResult<'sync.deploy'>): Lines {
  if (agents.length === 0) return 'The fleet has no agents yet. Add one with `steward add NAME`.';
  const rows = agents.map((agent) =>
    agent.reachable && !agent.failed
      ? formatDeliveryRow(agent, agent.sent ? '' : ', nothing new sent')
      : [agent.name, 'Not sent', agent.reachable ? '' : 'the fleet has no remote: set one with `steward remote URL`'],
  );
  return [formatMergeLines(merged), indent(forced, 'Overridden: '), formatTable(rows), formatDeliveryReasons(agents)];
}

export function addSyncCommands(program: CliCommand): void {
  program
    .fleetCommand('pull')
    .description('Fetch what the agents wrote.')
    .example('steward pull')
    .handle(async (run) => {
      const result = await run.call('sync.pull', { root: run.root });
      await run.call('evals.runLinked', { root: run.root });
      const { waiting, waitingFiles, alerts } = await run.call('status.read', { root: run.root });
      const lines = [
        formatMergeLines(result),
        formatTable(result.agents.map((agent) => formatDeliveryRow(agent))),
        formatDeliveryReasons(result.agents),
        formatVersionChanges(result.versionChanges),
        '',
        waiting === 0
          ? 'No change is waiting.'
          : `${pluralize(waiting, 'change is', 'changes are')} waiting for your decision, in ${pluralize(waitingFiles, 'file')}. Run \`steward review\`.`,
        result.logged > 0 && `${pluralize(result.logged, 'note was', 'notes were')} recorded. See \`steward notes\`.`,
        formatRuleResults(result.taken),
      ];
      const warnings = summarizeAlerts(alerts.filter(({ kind }) => !ALERTS_IN_PULL_OUTPUT.includes(kind)));
      return { json: { ...result, waiting, alerts }, lines, warnings, problems: result.problems };
    });

  program
    .fleetCommand('deploy')
    .description('Send each agent its update. This first commits the fleet’s files, however they were edited.')
    .option('-m, --message <text>', 'what this deployment is for')
    .option('--force', 'deploy even if a check fails; this is recorded in the fleet’s history')
    .option('--expect <version>', 'refuse if anything has changed since the dry run that printed this version')
    .option('--dry-run', 'only show what would change in each agent’s files and prompt')
    .example('steward deploy -m "Move the incident notes out of MEMORY.md"')
    .handle(async (run, options: { message?: string; force?: boolean; expect?: string; dryRun?: boolean }) => {
      const { message, force, expect, dryRun } = options;
      if (dryRun) {
        const agents = await run.call('sync.plan', { root: run.root });
        const version = getPlanVersion(agents);
        const closing = [`To send exactly this: steward deploy --expect ${version}`, 'Nothing was sent.'];
        return { json: { agents, version }, lines: [agents.map(formatPlan), closing] };
      }
      const result = await run.call('sync.deploy', { root: run.root, message, force, version: expect });
      await run.call('evals.runLinked', { root: run.root });
      return { json: result, lines: formatDeployResult(result), problems: result.problems };
    });
}
