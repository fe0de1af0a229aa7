import { Argument, Option } from 'commander';
import type { CommandResult } from '../../../core/api/commands/table.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { isSameTitle } from '../../../shared/base/text/format.ts';
import {
  EMPTY_CONSTRAINT,
  EXAMPLE_FIELDS,
  getSeverity,
  hasMatchers,
  MATCHERS,
  SEVERITIES,
  type ConstraintDraft,
  type ExampleField,
  type Matcher,
  type Severity,
} from '../../../shared/documents/constraints/constraint.ts';
import { parseFieldValues } from '../../../shared/documents/constraints/fields.ts';
import { STARTER_CONSTRAINTS } from '../../../shared/documents/constraints/starters.ts';
import { formatMistake } from '../../../shared/documents/outline.ts';
import { formatExample, parseExample } from '../../../shared/documents/preflight/examples.ts';
import { STOP_OUTCOME_LABELS } from '../../../shared/documents/preflight/hook-report.ts';
import { describeConstraintLoading } from '../../../shared/preview/deploy/constraint-status.ts';
import { ON_FAILURE_MODES } from '../../../shared/sync/fleet/config.ts';
import { Invocation, type CliCommand } from '../../common/command.ts';
import { collectValues } from '../../common/options.ts';
import { formatLocalTime, formatTable } from '../../common/output.ts';

type ListedConstraint = CommandResult<'constraints.list'>['constraints'][number];

interface SetOptions extends Partial<Record<Matcher | ExampleField | 'agents', string[]>> {
  readonly starter?: string;
  readonly rename?: string;
  readonly reason?: string;
  readonly severity?: Severity;
}

const MAX_STOPS_SHOWN = 5;

function formatListedConstraint(constraint: ListedConstraint): string[] {
  const { title, severity, reach, stops } = constraint;
  const rows = [
    ...formatTable(
      reach.map(({ agent, loading, enforcing }) => [
        agent,
        describeConstraintLoading(loading),
        enforcing.state === 'enforced' ? enforcing.label : `${enforcing.label}. ${enforcing.reason}`,
      ]),
    ),
    ...formatTable(
      stops
        .slice(0, MAX_STOPS_SHOWN)
        .map((stop) => [
          formatLocalTime(stop.time),
          stop.agent,
          STOP_OUTCOME_LABELS[stop.outcome],
          stop.action.replace(/\s+/g, ' '),
        ]),
    ),
  ];
  return [
    `${title}${(severity ?? hasMatchers(constraint)) ? ` (${getSeverity(constraint)})` : ''}`,
    ...rows.map((row) => `  ${row}`),
    '',
  ];
}

async function findListedConstraint(run: Invocation, title: string): Promise<ListedConstraint | undefined> {
  return (await run.call('constraints.list', { root: run.root })).constraints.find((each) =>
    isSameTitle(each.title, title),
  );
}

function applyOptions(base: ConstraintDraft, title: string, options: SetOptions): ConstraintDraft {
  const draft = {
    ...base,
    title: options.rename ?? title,
    reason: options.reason ?? base.reason,
    severity: options.severity ?? base.severity,
  };
  for (const field of ['agents', ...MATCHERS] as const)
    draft[field] = options[field]?.flatMap((text) => parseFieldValues(field, text)) ?? base[field];
  for (const field of EXAMPLE_FIELDS)
    draft[field] = options[field]?.filter(Boolean).map((text) => formatExample(parseExample(text))) ?? base[field];
  return draft;
}

export function addConstraintCommands(program: CliCommand): void {
  const group = program.parentCommand('constraint', 'the rules in constraints.md', 'steward constraint list');

  group
    .fleetCommand('list')
    .description('each constraint: where it loads, where it is enforced, and what it has stopped')
    .example('steward constraint list')
    .handle(async (run) => {
      const result = await run.call('constraints.list', { root: run.root });
      return {
        json: result,
        lines: result.constraints.flatMap(formatListedConstraint),
        ifEmpty: 'There is no constraint yet. Try `steward constraint set --starter force-pushes`.',
        warnings: result.faults.map((fault) => formatMistake(CONSTRAINTS_FILE, fault)),
      };
    });

  group
    .fleetCommand('set')
    .description('add a constraint, or change what is given of one; an empty value clears a field')
    .argument('[title]', 'the rule, in a few plain words')
    .addOption(
      new Option('--starter <name>', 'start from a ready one').choices(STARTER_CONSTRAINTS.map(({ name }) => name)),
    )
    .option('--rename <title>', 'other words for it')
    .option('--reason <text>', 'why; the agent is told this')
    .addOption(new Option('--severity <severity>').choices(SEVERITIES))
    .option('--agents <names>', 'with commas between, or all', collectValues)
    .option('--command <values>', 'a program, then words that must follow it', collectValues)
    .option('--mentions <globs>', 'a word anywhere in the action', collectValues)
    .option('--path <globs>', 'a file that the action names', collectValues)
    .option('--tool <globs>', 'a tool’s name, or shell, read or write', collectValues)
    .option('--pattern <pattern>', 'an RE2 pattern; repeat it for several', collectValues)
    .option('--catches <example>', 'a command that it must catch; repeat it for several', collectValues)
    .option('--ignores <example>', 'one that it must let pass', collectValues)
    .example('steward constraint set "Keep the live orders" --command dropdb --mentions "orders-live*"')
    .handle(async (run, given: string | undefined, options: SetOptions) => {
      const starter = STARTER_CONSTRAINTS.find(({ name }) => name === options.starter)?.draft;
      const title = given ?? starter?.title ?? '';
      const seen = await findListedConstraint(run, title);
      const draft = applyOptions(starter ?? seen ?? EMPTY_CONSTRAINT, seen?.title ?? title, options);
      const saved = await run.call('constraints.save', { root: run.root, draft, seen });
      const told = hasMatchers(saved) ? '' : ' It has no matcher, so it is told at boot and not enforced.';
      return {
        json: saved,
        lines: [`${seen ? 'Changed' : 'Added'} “${saved.title}”.${told} It takes effect with the next deployment.`],
        warnings: [...saved.mistakes, ...saved.failures].map((fault) => formatMistake(CONSTRAINTS_FILE, fault)),
      };
    });

  group
    .fleetCommand('remove')
    .description('remove a constraint')
    .argument('<title>', 'its words')
    .example('steward constraint remove "Keep the live orders"')
    .handle(async (run, title: string) => {
      const seen = await findListedConstraint(run, title);
      if (!seen)
        throw new StewardError(
          'missing',
          `There is no constraint called “${title}”.`,
          '`steward constraint list` shows them.',
        );
      return {
        json: await run.call('constraints.remove', { root: run.root, seen }),
        lines: [`Removed “${seen.title}”. \`steward undo\` brings it back.`],
      };
    });

  group
    .fleetCommand('on-failure')
    .description('what becomes of an action when the check itself breaks; either way you get an alert')
    .addArgument(new Argument('<choice>').choices(ON_FAILURE_MODES))
    .example('steward constraint on-failure deny')
    .handle(async (run, onFailure: (typeof ON_FAILURE_MODES)[number]) => ({
      json: await run.call('constraints.onFailure', { root: run.root, onFailure }),
      lines: [`From the next deployment, a check that breaks will ${onFailure} the action.`],
    }));
}
