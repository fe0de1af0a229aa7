import { Argument, Option } from 'commander';
import type { ResultOf } from '../../../core/api/commands/table.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { mistakeNote } from '../../../shared/documents/outline.ts';
import { isSameTitle } from '../../../shared/base/text/wording.ts';
import {
  BLANK,
  EXAMPLES,
  hasMatchers,
  MATCHERS,
  SEVERITIES,
  severityOf,
  type Draft,
  type ExampleKind,
  type Matcher,
  type Severity,
} from '../../../shared/documents/constraints/constraint.ts';
import { valuesIn } from '../../../shared/documents/constraints/fields.ts';
import { STARTERS } from '../../../shared/documents/constraints/starters.ts';
import { OUTCOME_WORDS } from '../../../shared/documents/preflight/enforcement.ts';
import { exampleOf, tryOf } from '../../../shared/documents/preflight/examples.ts';
import { loadingNote } from '../../../shared/preview/deploy/constraint-reach.ts';
import { ON_FAILURE } from '../../../shared/sync/fleet/config.ts';
import { Invocation, type CliCommand } from '../../common/command.ts';
import { repeated } from '../../common/options.ts';
import { localTime, table } from '../../output.ts';

type Listed = ResultOf<'constraints.list'>['constraints'][number];

interface SetOptions extends Partial<Record<Matcher | ExampleKind | 'agents', string[]>> {
  readonly starter?: string;
  readonly rename?: string;
  readonly reason?: string;
  readonly severity?: Severity;
}

const MOST_STOPS = 5;

function constraintLines(constraint: Listed): string[] {
  const { title, severity, reach, stops } = constraint;
  const rows = [
    ...table(
      reach.map(({ agent, loading, enforcing }) => [
        agent,
        loadingNote(loading),
        enforcing.state === 'enforced' ? enforcing.label : `${enforcing.label}. ${enforcing.reason}`,
      ]),
    ),
    ...table(
      stops
        .slice(0, MOST_STOPS)
        .map((stop) => [
          localTime(stop.time),
          stop.agent,
          OUTCOME_WORDS[stop.outcome],
          stop.action.replace(/\s+/g, ' '),
        ]),
    ),
  ];
  return [
    `${title}${(severity ?? hasMatchers(constraint)) ? ` (${severityOf(constraint)})` : ''}`,
    ...rows.map((row) => `  ${row}`),
    '',
  ];
}

async function titled(run: Invocation, title: string): Promise<Listed | undefined> {
  return (await run.call('constraints.list', { root: run.root })).constraints.find((each) =>
    isSameTitle(each.title, title),
  );
}

function draftFrom(base: Draft, title: string, options: SetOptions): Draft {
  const draft = {
    ...base,
    title: options.rename ?? title,
    reason: options.reason ?? base.reason,
    severity: options.severity ?? base.severity,
  };
  for (const field of ['agents', ...MATCHERS] as const)
    draft[field] = options[field]?.flatMap((text) => valuesIn(field, text)) ?? base[field];
  for (const field of EXAMPLES)
    draft[field] = options[field]?.filter(Boolean).map((text) => exampleOf(tryOf(text))) ?? base[field];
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
        lines: result.constraints.flatMap(constraintLines),
        ifEmpty: 'There is no constraint yet. Try `steward constraint set --starter force-pushes`.',
        warnings: result.faults.map((fault) => mistakeNote(CONSTRAINTS_FILE, fault)),
      };
    });

  group
    .fleetCommand('set')
    .description('add a constraint, or change what is given of one; an empty value clears a field')
    .argument('[title]', 'the rule, in a few plain words')
    .addOption(new Option('--starter <name>', 'start from a ready one').choices(STARTERS.map(({ name }) => name)))
    .option('--rename <title>', 'other words for it')
    .option('--reason <text>', 'why; the agent is told this')
    .addOption(new Option('--severity <severity>').choices(SEVERITIES))
    .option('--agents <names>', 'with commas between, or all', repeated)
    .option('--command <values>', 'a program, then words that must follow it', repeated)
    .option('--mentions <globs>', 'a word anywhere in the action', repeated)
    .option('--path <globs>', 'a file that the action names', repeated)
    .option('--tool <globs>', 'a tool’s name, or shell, read or write', repeated)
    .option('--pattern <pattern>', 'an RE2 pattern; repeat it for several', repeated)
    .option('--catches <example>', 'a command that it must catch; repeat it for several', repeated)
    .option('--ignores <example>', 'one that it must let pass', repeated)
    .example('steward constraint set "Keep the live orders" --command dropdb --mentions "orders-live*"')
    .handle(async (run, given: string | undefined, options: SetOptions) => {
      const starter = STARTERS.find(({ name }) => name === options.starter)?.draft;
      const title = given ?? starter?.title ?? '';
      const seen = await titled(run, title);
      const draft = draftFrom(starter ?? seen ?? BLANK, seen?.title ?? title, options);
      const saved = await run.call('constraints.save', { root: run.root, draft, seen });
      const told = hasMatchers(saved) ? '' : ' It has no matcher, so it is told at boot and not enforced.';
      return {
        json: saved,
        lines: [`${seen ? 'Changed' : 'Added'} “${saved.title}”.${told} It takes effect with the next deployment.`],
        warnings: [...saved.mistakes, ...saved.failures].map((fault) => mistakeNote(CONSTRAINTS_FILE, fault)),
      };
    });

  group
    .fleetCommand('remove')
    .description('remove a constraint')
    .argument('<title>', 'its words')
    .example('steward constraint remove "Keep the live orders"')
    .handle(async (run, title: string) => {
      const seen = await titled(run, title);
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
    .addArgument(new Argument('<choice>').choices(ON_FAILURE))
    .example('steward constraint on-failure deny')
    .handle(async (run, onFailure: (typeof ON_FAILURE)[number]) => ({
      json: await run.call('constraints.onFailure', { root: run.root, onFailure }),
      lines: [`From the next deployment, a check that breaks will ${onFailure} the action.`],
    }));
}
