import { InvalidArgumentError } from 'commander';
import type { CommandResult } from '../../../core/api/commands/table.ts';
import type { Problem } from '../../../shared/base/errors.ts';
import { SESSION_KINDS, type SessionKind } from '../../../shared/base/sessions.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { isPinBroken, PIN_LABELS } from '../../../shared/preview/pins/check.ts';
import { MID_PROMPT_ADVICE } from '../../../shared/preview/trace/cost.ts';
import { formatPin } from '../../../shared/sync/fleet/pin.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatVersionChanges } from '../../common/format.ts';
import { formatTable, indent, type Lines } from '../../common/output.ts';

function parseSessions(value: string, earlier: SessionKind[] = []): SessionKind[] {
  const sessions = value.split(',').map((name) => SESSION_KINDS.find((session) => session === name.trim()));
  if (sessions.includes(undefined)) throw new InvalidArgumentError(`The kinds are ${SESSION_KINDS.join(', ')}.`);
  return [...earlier, ...sessions.filter((session) => session !== undefined)];
}

const withPinArguments = (command: CliCommand): CliCommand =>
  command
    .argument('<agent>', 'the agent')
    .argument('<file>', 'a path in the workspace, such as MEMORY.md')
    .argument('<text>', 'words from the line; if they start with a dash, put -- before the agent’s name')
    .option('--section', 'the text is a heading, and the pin covers its whole section');

interface PinOptions {
  readonly section?: boolean;
  readonly session?: SessionKind[];
}

const buildPin = (file: string, words: string, { section, session }: PinOptions): { file: string } => ({
  file,
  ...(section ? { section: words } : { text: words }),
  ...(session && { sessions: session }),
});

function formatCheckResult({ problems, pins, constraints, versionChanges }: CommandResult<'fleet.check'>): Lines {
  // A broken pin is printed as a problem, so it gets no row.
  const listed = pins.filter((state) => !isPinBroken(state));
  const rows = formatTable(
    listed.map(({ agent, pin, status }) => [agent, PIN_LABELS[status], pin.file, formatPin(pin)]),
  );
  const remarks = listed.map(({ status, reason, hasNote, isInMiddle }) => [
    (status === 'waits' || status === 'changed' || (status === 'holds' && hasNote)) && reason,
    isInMiddle && `It is far from both ends of the prompt. ${MID_PROMPT_ADVICE}`,
  ]);
  const changedCount = pins.filter(({ status }) => status === 'changed').length;
  return [
    rows.map((row, at) => [row, indent(remarks[at])]),
    formatVersionChanges(versionChanges.map((change) => ({ ...change, faults: [] }))),
    (rows.length > 0 || versionChanges.length > 0) && '',
    `Checked ${pluralize(pins.length, 'pin')} and ${pluralize(constraints, 'constraint')}: ${problems.length === 0 ? 'no problems' : pluralize(problems.length, 'problem')}.`,
    changedCount > 0 &&
      `${pluralize(changedCount, 'changed pin is', 'changed pins are')} waiting for your decision. Run \`steward review\`.`,
  ];
}

export function addPinCommands(program: CliCommand): void {
  withPinArguments(program.fleetCommand('pin'))
    .description('Pin a line or section that must reach the prompt. Steward refuses a deployment that would cut it.')
    .option(
      '--session <kinds>',
      'the session kinds that must load it, separated by commas (default: main, or the pin’s current kinds)',
      parseSessions,
    )
    .example('steward pin ops MEMORY.md "Payroll runs on the 25th" --session main,cron')
    .handle(async (run, agent: string, file: string, words: string, options: PinOptions) => {
      const state = await run.call('pins.add', { root: run.root, agent, pin: buildPin(file, words, options) });
      const lines = [
        `Pinned ${formatPin(state.pin)} in ${agent}’s ${state.pin.file}. ${state.reason}`,
        state.passages > 1 &&
          `Those words are in ${state.passages} places, and all of them must reach the prompt. Use more words to pin only one.`,
        isPinBroken(state) && `You cannot deploy until it reaches the prompt. \`steward fit ${agent}\` suggests fixes.`,
        state.isInMiddle && `It is far from both ends of the prompt. ${MID_PROMPT_ADVICE}`,
      ];
      return { json: state, lines };
    });

  withPinArguments(program.fleetCommand('unpin'))
    .description('Remove a pin.')
    .example('steward unpin ops MEMORY.md "Payroll runs on the 25th"')
    .handle(async (run, agent: string, file: string, words: string, options: PinOptions) => {
      const removed = await run.call('pins.remove', { root: run.root, agent, pin: buildPin(file, words, options) });
      return { json: removed, lines: `Unpinned ${formatPin(removed.pin)} in ${agent}’s ${removed.pin.file}.` };
    });

  program
    .fleetCommand('check')
    .description(
      'Check that pins and constraints reach the prompt. Exits with 1 if one would not, or if a constraint or its example is wrong.',
    )
    .example('steward check')
    .handle(async (run) => {
      const result = await run.call('fleet.check', { root: run.root });
      const problems = result.problems.map(({ agent, message, file, next }): Problem => ({
        kind: 'refused',
        message,
        next:
          next ?? (file ? `\`steward fit ${agent}\` looks for a fix.` : 'Fix that, then run `steward check` again.'),
      }));
      return { json: result, lines: formatCheckResult(result), warnings: result.warnings, problems };
    });
}
