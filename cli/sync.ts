import { Argument, type Command } from 'commander';
import type { ResultOf } from '../core/api/commands/table.ts';
import { count } from '../shared/base/text/wording.ts';
import type { AlertKind } from '../shared/monitoring/alerts/alert.ts';
import { DELIVERY_WORDS, mergedNote, type Delivery, type Merged } from '../shared/preview/deploy/delivery.ts';
import { planVersion } from '../shared/preview/deploy/version.ts';
import { MEMORY_MODES, type MemoryMode } from '../shared/sync/fleet/config.ts';
import { MEMORY_WORDS } from '../shared/sync/protocol/guard.ts';
import { alertText } from './alerts.ts';
import { table } from './output.ts';
import { describePlan } from './plan.ts';
import { define, inFleet } from './run.ts';
import { versionChangeLines } from './upgrade.ts';

/** A pull says these in its own lines. */
const TOLD_BY_PULL: readonly AlertKind[] = [
  'delivery',
  'sync-failed',
  'new-machine',
  'unsigned-edits',
  'new-version',
  'not-joined',
];

const reasonLines = (agents: readonly (Delivery & { readonly name: string })[]): string[] =>
  agents.flatMap(({ name, reasons }) => reasons.map((reason) => `\n${name}: ${reason}`));

function mergedLines(merged: Merged): string[] {
  const note = mergedNote(merged);
  return note ? [note, ''] : [];
}

function deployLines({ agents, forced, ...merged }: ResultOf<'sync.deploy'>): string[] {
  if (agents.length === 0) return ['The fleet has no agents yet. Add one with `steward add NAME`.'];
  const rows = agents.map((agent) =>
    agent.reachable && !agent.failed
      ? [
          agent.name,
          DELIVERY_WORDS[agent.state],
          agent.deployment === 0 ? '' : `deployment ${agent.deployment}${agent.sent ? '' : ', nothing new sent'}`,
        ]
      : [agent.name, 'Not sent', agent.reachable ? '' : 'the fleet has no remote: set one with `steward remote URL`'],
  );
  return [
    ...mergedLines(merged),
    ...forced.map((fault) => `Forced past: ${fault}`),
    ...table(rows),
    ...reasonLines(agents),
  ];
}

export function addSyncCommands(program: Command): void {
  define(
    inFleet(program.command('deploy'))
      .description('commit the fleet’s files, however they were edited, and send each agent its update')
      .option('-m, --message <text>', 'what this deployment is for')
      .option('--force', 'send it even if a check fails; the fleet’s history records that')
      .option('--expect <version>', 'refuse unless the plan is still the version that --dry-run printed')
      .option('--dry-run', 'only show what would change on each agent, and its boot before and after'),
    'steward deploy -m "Move the incident notes out of MEMORY.md"',
    async (
      run,
      { message, force, expect, dryRun }: { message?: string; force?: boolean; expect?: string; dryRun?: boolean },
    ) => {
      if (dryRun) {
        const agents = await run.call('sync.plan', { root: run.root });
        const version = planVersion(agents);
        return {
          json: { agents, version },
          lines: [
            ...agents.flatMap(describePlan),
            `To send exactly this: steward deploy --expect ${version}`,
            'Nothing was sent.',
          ],
        };
      }
      const result = await run.call('sync.deploy', { root: run.root, message, force, version: expect });
      await run.call('evals.runLinked', { root: run.root });
      return { json: result, lines: deployLines(result), problems: result.problems };
    },
  );

  define(
    inFleet(program.command('invite'))
      .description('print the line to run on an agent’s machine; it holds no secret')
      .argument('<name>', 'the agent'),
    'steward invite ops',
    async (run, agent: string) => {
      const invitation = await run.call('sync.invite', { root: run.root, agent });
      const early = invitation.deployed
        ? []
        : ['', `${agent} has had no deployment yet. It gets its files after \`steward deploy\`.`];
      return {
        json: invitation,
        lines: [`Run this in ${agent}’s workspace, on its machine:`, '', invitation.line, ...early],
      };
    },
  );

  define(inFleet(program.command('pull')).description('fetch what the agents wrote'), 'steward pull', async (run) => {
    const result = await run.call('sync.pull', { root: run.root });
    await run.call('evals.runLinked', { root: run.root });
    const { waiting, alerts } = await run.call('status.read', { root: run.root });
    const lines = [
      ...mergedLines(result),
      ...table(
        result.agents.map(({ name, state, deployment }) => [
          name,
          DELIVERY_WORDS[state],
          deployment === 0 ? '' : `deployment ${deployment}`,
        ]),
      ),
      ...reasonLines(result.agents),
      ...versionChangeLines(result.versionChanges),
      '',
      waiting === 0 ? 'No change is waiting.' : `${count(waiting, 'change')} to decide on: see \`steward review\`.`,
      ...(result.logged > 0
        ? [`${count(result.logged, 'log entry was', 'log entries were')} accepted without asking.`]
        : []),
    ];
    const warnings = alerts.filter(({ kind }) => !TOLD_BY_PULL.includes(kind)).map(alertText);
    return { json: { ...result, waiting, alerts }, lines, warnings, problems: result.problems };
  });

  define(
    inFleet(program.command('memory'))
      .description('choose how your edits reach the memory files that OpenClaw guards; with no mode it explains both')
      .argument('<agent>', 'the agent')
      .addArgument(new Argument('[mode]').choices(MEMORY_MODES)),
    'steward memory ops approved-only',
    async (run, agent: string, mode: MemoryMode | undefined) => {
      const result = await run.call('sync.memoryMode', { root: run.root, agent, mode });
      const explained = (mode ? [mode] : MEMORY_MODES).flatMap((each) => [
        '',
        `${each}: ${MEMORY_WORDS[each].label}`,
        ...MEMORY_WORDS[each].meaning.map((line) => `  ${line}`),
      ]);
      return {
        json: result,
        lines: [`${agent} is set to ${result.mode}${mode ? ', from the next deployment' : ''}.`, ...explained],
      };
    },
  );

  define(
    inFleet(program.command('trust'))
      .description('believe the machine that has newly joined as an agent, in place of its old one')
      .argument('<name>', 'the agent'),
    'steward trust ops',
    async (run, agent: string) => ({
      json: await run.call('sync.trust', { root: run.root, agent }),
      lines: [`The new machine of ${agent} is trusted.`],
    }),
  );
}
