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
import { formatLocalTime, formatTable, indent, type Lines } from '../../common/output.ts';

type ListedConstraint = CommandResult<'constraints.list'>['constraints'][number];

interface SetOptions extends Partial<Record<Matcher | ExampleField | 'agents', string[]>> {
  readonly starter?: string;
  readonly rename?: string;
  readonly reason?: string;
  readonly severity?: Severity;
}

const MAX_STOPS_SHOWN = 5;
const STARTER_NAMES = STARTER_CONSTRAINTS.map(({ name }) => name);

function formatListedConstraint(constraint: ListedConstraint): Lines {
  const { title, severity, reach, stops } = constraint;
  const agentRows = reach.map(({ agent, loading, enforcing }) => [
    agent,
    describeConstraintLoading(loading),
    enforcing.state === 'enforced' ? enforcing.label : `${enforcing.label}. ${enforcing.reason}`,
  ]);
  const stopRows = stops
    .slice(0, MAX_STOPS_SHOWN)
    .map(({ time, agent, outcome, action }) => [
      formatLocalTime(time),
      agent,
      STOP_OUTCOME_LABELS[outcome],
      action.replace(/\s+/g, ' '),
    ]);
  const suffix = (severity ?? hasMatchers(constraint)) ? ` (${getSeverity(constraint)})` : '';
  return [title + suffix, indent([formatTable(agentRows), formatTable(stopRows)]), ''];
}

async function findListedConstraint(run: Invocation, title: string): Promise<ListedConstraint | undefined> {
  const { constraints } = await run.call('constraints.list', { root: run.root });
  return constraints.find((each) => isSameTitle(each.title, title));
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
  const group = program.parentCommand('constraint', 'List and edit the constraints.', 'steward constraint list');

  group
    .fleetCommand('list')
    .description('Show where each constraint loads, where it is enforced, and what it has stopped.')
    .example('steward constraint list')
    .handle(async (run) => {
      const result = await run.call('constraints.list', { root: run.root });
      return {
        json: result,
        lines: result.constraints.map(formatListedConstraint),
        ifEmpty: 'There are no constraints yet. Try `steward constraint set --starter force-pushes`.',
        warnings: result.faults.map((mistake) => formatMistake(CONSTRAINTS_FILE, mistake)),
      };
    });

  group
    .fleetCommand('set')
    .description('Add or change a constraint. Only the fields that you give change, and an empty value clears a field.')
    .argument('[title]', 'the rule, in a few plain words')
    .addOption(new Option('--starter <name>', 'start from a ready-made constraint').choices(STARTER_NAMES))
    .option('--rename <title>', 'a new title')
    .option('--reason <text>', 'the reason, which the agent sees')
    .addOption(new Option('--severity <severity>', 'the verdict for an action that matches').choices(SEVERITIES))
    .option('--agents <names>', 'the agents that it applies to, separated by commas, or "all"', collectValues)
    .option('--command <values>', 'match a program, and words that must follow it', collectValues)
    .option('--mentions <globs>', 'match a word anywhere in the action', collectValues)
    .option('--path <globs>', 'match a file that the action names', collectValues)
    .option('--tool <globs>', 'match a tool by its name, or by its type: shell, read or write', collectValues)
    .option('--pattern <pattern>', 'match an RE2 pattern (repeatable)', collectValues)
    .option('--catches <example>', 'an example command that must match (repeatable)', collectValues)
    .option('--ignores <example>', 'an example command that must not match (repeatable)', collectValues)
    .example('steward constraint set "Keep the live orders" --command dropdb --mentions "orders-live*"')
    .handle(async (run, givenTitle: string | undefined, options: SetOptions) => {
      const starter = STARTER_CONSTRAINTS.find(({ name }) => name === options.starter)?.draft;
      const title = givenTitle ?? starter?.title ?? '';
      const existing = await findListedConstraint(run, title);
      const draft = applyOptions(starter ?? existing ?? EMPTY_CONSTRAINT, existing?.title ?? title, options);
      const saved = await run.call('constraints.save', { root: run.root, draft, seen: existing });
      const note = hasMatchers(saved) ? '' : ' It has no matcher, so it is in the prompt, but not enforced.';
      return {
        json: saved,
        lines: `${existing ? 'Changed' : 'Added'} “${saved.title}”.${note} It takes effect with the next deployment.`,
        warnings: [...saved.mistakes, ...saved.failures].map((mistake) => formatMistake(CONSTRAINTS_FILE, mistake)),
      };
    });

  group
    .fleetCommand('remove')
    .description('Remove a constraint.')
    .argument('<title>', 'the constraint’s title')
    .example('steward constraint remove "Keep the live orders"')
    .handle(async (run, title: string) => {
      const existing = await findListedConstraint(run, title);
      if (!existing)
        throw new StewardError(
          'missing',
          `There is no constraint called “${title}”.`,
          '`steward constraint list` shows them.',
        );
      const json = await run.call('constraints.remove', { root: run.root, seen: existing });
      return { json, lines: `Removed “${existing.title}”. \`steward undo\` brings it back.` };
    });

  group
    .fleetCommand('on-failure')
    .description('Choose whether an action runs if the check crashes or times out. You get an alert in both cases.')
    .addArgument(new Argument('<choice>').choices(ON_FAILURE_MODES))
    .example('steward constraint on-failure deny')
    .handle(async (run, onFailure: (typeof ON_FAILURE_MODES)[number]) => ({
      json: await run.call('constraints.onFailure', { root: run.root, onFailure }),
      lines: `From the next deployment, Steward will ${onFailure} an action if the check crashes or times out.`,
    }));
}
