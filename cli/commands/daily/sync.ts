import type { CommandResult } from '../../../core/api/commands/table.ts';
import { formatList, formatNumber, formatPercent, pluralize } from '../../../shared/base/text/format.ts';
import type { AlertKind } from '../../../shared/monitoring/alerts/alert.ts';
import {
  DELIVERY_LABELS,
  describeFleetMerge,
  type Delivery,
  type FleetMergeResult,
} from '../../../shared/preview/deploy/delivery.ts';
import { getPlanVersion } from '../../../shared/preview/deploy/version.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatAlertWithAgent, formatFileDiff, formatVersionChanges } from '../../common/format.ts';
import { formatTable } from '../../common/output.ts';

/** A pull says these in its own lines. */
const ALERTS_IN_PULL_OUTPUT: readonly AlertKind[] = [
  'delivery',
  'sync-failed',
  'new-machine',
  'unsigned-edits',
  'new-version',
  'not-joined',
];

const formatDeliveryReasons = (agents: readonly (Delivery & { readonly name: string })[]): string[] =>
  agents.flatMap(({ name, reasons }) => reasons.map((reason) => `\n${name}: ${reason}`));

function formatMergeLines(merged: FleetMergeResult): string[] {
  const note = describeFleetMerge(merged);
  return note ? [note, ''] : [];
}

/** What a deployment would do to one agent, for people. */
function formatPlan(plan: CommandResult<'sync.plan'>[number]): string[] {
  const { name, before, after, isUnknown, unit, shifts, files, faults, notes, decisions } = plan;
  const share = isUnknown
    ? 'it is unknown how much'
    : `${formatPercent(before.survival)} → ${formatPercent(after.survival)}`;
  const boot = `${share} of the boot files arrives, ${formatNumber(before.spent)} → ${formatNumber(after.spent)} ${unit}`;
  const details = [
    ...faults.map(({ message }) => message),
    ...notes,
    ...shifts.flatMap((shift) => [
      ...(shift.lost.length > 0 ? [`Now cut from ${shift.name}: ${formatList(shift.lost)}`] : []),
      ...(shift.left.length > 0 ? [`Leaving the boot from ${shift.name}: ${formatList(shift.left)}`] : []),
      ...(shift.regained.length > 0 ? [`No longer cut from ${shift.name}: ${formatList(shift.regained)}`] : []),
    ]),
    ...files.flatMap(formatFileDiff),
  ];
  return [
    `${name}: ${pluralize(files.length, 'file')}, ${pluralize(decisions, 'decision')}. ${boot}.`,
    ...details.map((line) => `  ${line}`),
    '',
  ];
}

function formatDeployResult({ agents, forced, ...merged }: CommandResult<'sync.deploy'>): string[] {
  if (agents.length === 0) return ['The fleet has no agents yet. Add one with `steward add NAME`.'];
  const rows = agents.map((agent) =>
    agent.reachable && !agent.failed
      ? [
          agent.name,
          DELIVERY_LABELS[agent.state],
          agent.deployment === 0 ? '' : `deployment ${agent.deployment}${agent.sent ? '' : ', nothing new sent'}`,
        ]
      : [agent.name, 'Not sent', agent.reachable ? '' : 'the fleet has no remote: set one with `steward remote URL`'],
  );
  return [
    ...formatMergeLines(merged),
    ...forced.map((fault) => `Forced past: ${fault}`),
    ...formatTable(rows),
    ...formatDeliveryReasons(agents),
  ];
}

export function addSyncCommands(program: CliCommand): void {
  program
    .fleetCommand('pull')
    .description('fetch what the agents wrote')
    .example('steward pull')
    .handle(async (run) => {
      const result = await run.call('sync.pull', { root: run.root });
      await run.call('evals.runLinked', { root: run.root });
      const { waiting, alerts } = await run.call('status.read', { root: run.root });
      const lines = [
        ...formatMergeLines(result),
        ...formatTable(
          result.agents.map(({ name, state, deployment }) => [
            name,
            DELIVERY_LABELS[state],
            deployment === 0 ? '' : `deployment ${deployment}`,
          ]),
        ),
        ...formatDeliveryReasons(result.agents),
        ...formatVersionChanges(result.versionChanges),
        '',
        waiting === 0
          ? 'No change is waiting.'
          : `${pluralize(waiting, 'change')} to decide on: see \`steward review\`.`,
        ...(result.logged > 0
          ? [`${pluralize(result.logged, 'log entry was', 'log entries were')} accepted without asking.`]
          : []),
      ];
      const warnings = alerts.filter(({ kind }) => !ALERTS_IN_PULL_OUTPUT.includes(kind)).map(formatAlertWithAgent);
      return { json: { ...result, waiting, alerts }, lines, warnings, problems: result.problems };
    });

  program
    .fleetCommand('deploy')
    .description('commit the fleet’s files, however they were edited, and send each agent its update')
    .option('-m, --message <text>', 'what this deployment is for')
    .option('--force', 'send it even if a check fails; the fleet’s history records that')
    .option('--expect <version>', 'refuse unless the plan is still the version that --dry-run printed')
    .option('--dry-run', 'only show what would change on each agent, and its boot before and after')
    .example('steward deploy -m "Move the incident notes out of MEMORY.md"')
    .handle(
      async (
        run,
        { message, force, expect, dryRun }: { message?: string; force?: boolean; expect?: string; dryRun?: boolean },
      ) => {
        if (dryRun) {
          const agents = await run.call('sync.plan', { root: run.root });
          const version = getPlanVersion(agents);
          return {
            json: { agents, version },
            lines: [
              ...agents.flatMap(formatPlan),
              `To send exactly this: steward deploy --expect ${version}`,
              'Nothing was sent.',
            ],
          };
        }
        const result = await run.call('sync.deploy', { root: run.root, message, force, version: expect });
        await run.call('evals.runLinked', { root: run.root });
        return { json: result, lines: formatDeployResult(result), problems: result.problems };
      },
    );
}
