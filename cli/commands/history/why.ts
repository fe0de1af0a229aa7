import { groupBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatNumber, pluralize, truncate } from '../../../shared/base/text/format.ts';
import { STOP_OUTCOME_LABELS } from '../../../shared/documents/preflight/hook-report.ts';
import { getCellLabel } from '../../../shared/preview/trace/trace.ts';
import {
  describeConstraint,
  describeDecisions,
  describeDeployment,
  describeLineEvent,
  describeLoading,
  describeSession,
  describeWriter,
  LINE_STATE_LABELS,
} from '../../../shared/review/history/story-text.ts';
import type { LineEvent, LineMatch, LineSession, LineStory } from '../../../shared/review/history/story.ts';
import { revealHiddenText } from '../../../shared/review/inbox/reveal-hidden.ts';
import type { CliCommand } from '../../common/command.ts';
import { flattenLines, formatLocalTime, formatTable, indent, type Lines } from '../../common/output.ts';

const LABEL_WIDTH = 12;
const MAX_LINE_LENGTH = 1_000;
const MAX_LISTED_LENGTH = 100;
const MAX_EVENTS_OF_SEVERAL = 4;

const formatText = (text: string, maxLength = MAX_LINE_LENGTH): string =>
  revealHiddenText(truncate(text.trim(), maxLength));

const formatPlace = ({ path, line }: LineMatch): string => (line === undefined ? path : `${path}:${line}`);

const withLabel = (label: string, lines: Lines): string[] =>
  flattenLines(lines).map((line, at) => (at === 0 ? label : '').padEnd(LABEL_WIDTH) + line);

/** Session kinds with the same result share a line. */
function formatSessions(sessions: readonly LineSession[]): Lines {
  return [...groupBy(sessions, (cell) => describeSession(cell, formatLocalTime))].map(
    ([explanation, [cell, ...others]]) => [
      cell && `${getCellLabel(cell)}: ${[cell, ...others].map(({ session }) => session).join(', ')}`,
      `  ${explanation}`,
    ],
  );
}

const formatEvent = (event: LineEvent): Lines => [
  `${(event.time ? formatLocalTime(event.time) : '').padEnd(16)}  ${describeLineEvent(event)}: ${event.by}`,
  event.kind !== 'moved' && `  ${formatText(event.text)}`,
];

function formatStory(story: LineStory, maxEvents: number): Lines {
  const { history, constraint, change, agent } = story;
  const stops = (constraint?.stops ?? []).map(({ time, outcome, action }) => [
    formatLocalTime(time),
    STOP_OUTCOME_LABELS[outcome],
    formatText(action.replace(/\s+/g, ' '), MAX_LISTED_LENGTH),
  ]);
  return [
    `${agent}/${formatPlace(story)}  (${LINE_STATE_LABELS[story.state].toLowerCase()})`,
    `  ${formatText(story.text)}`,
    '',
    withLabel('Written', describeWriter(story, formatLocalTime)),
    withLabel('Review', [describeDecisions(story, formatLocalTime), change && `See \`steward review ${change.id}\`.`]),
    withLabel('Deployment', describeDeployment(story, formatLocalTime)),
    withLabel('Sessions', [formatSessions(story.sessions), describeLoading(story)]),
    withLabel('Constraint', constraint && [describeConstraint(constraint, agent), indent(formatTable(stops))]),
    history.length > 1 &&
      withLabel('History', [
        history.slice(0, maxEvents).map(formatEvent),
        (story.hasOlderHistory || history.length > maxEvents) && 'It has older wordings, too.',
      ]),
  ];
}

function parseCount(flag: string, value: string): number {
  if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
  throw new StewardError('invalid', `"${value}" is not a valid number for ${flag}.`, 'Give a whole number, from 1 up.');
}

/** Unknown options reach the command as text, because a pasted list item starts with a dash. */
function checkNoUnknownOption(words: readonly string[]): void {
  const literal = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--')) : [];
  const option = words.find((word) => /^--?[a-z][\w-]*(?:=|$)/i.test(word) && !literal.includes(word));
  if (option === undefined) return;
  throw new StewardError(
    'invalid',
    `\`steward why\` has no option ${option.split('=')[0]}.`,
    'Add --help to see its options. To look for these very words, put -- before the text.',
  );
}

export function addWhyCommand(program: CliCommand): void {
  program
    .fleetCommand('why')
    .description(
      'Tell the story of one line. It shows who wrote it, how it was approved, which deployment carried it, where it loads, and what it has stopped.',
    )
    .argument('<agent>', 'the agent')
    .argument('<text...>', 'some words of the line; case and spacing do not matter')
    .option('--file <path>', 'look only in this file of the workspace')
    .option('--line <number>', 'look only at the line with this number')
    .option('--limit <count>', 'if several lines match: how many stories to tell', '3')
    .allowUnknownOption()
    .example('steward why ops "payroll runs on the 25th"')
    .handle(async (run, agent: string, words: string[], options: { file?: string; line?: string; limit: string }) => {
      checkNoUnknownOption(words);
      const result = await run.call('history.why', {
        root: run.root,
        agent,
        text: words.join(' '),
        file: options.file,
        line: options.line === undefined ? undefined : parseCount('--line', options.line),
        limit: parseCount('--limit', options.limit),
      });
      const { stories, others, matches } = result;
      const unlisted = matches - stories.length - others.length;
      const rows = others.map((each) => [
        formatPlace(each),
        LINE_STATE_LABELS[each.state].toLowerCase(),
        formatText(each.text, MAX_LISTED_LENGTH),
      ]);
      const lines = [
        matches > 1 && [`${pluralize(matches, 'line')} match.`, ''],
        stories.map((story, at) => [
          at > 0 && '',
          formatStory(story, stories.length > 1 ? MAX_EVENTS_OF_SEVERAL : Infinity),
        ]),
        others.length > 0 && [
          '',
          'The other lines:',
          indent(formatTable(rows)),
          unlisted > 0 && `  and ${formatNumber(unlisted)} more`,
          'To choose one, give more of its words, or --file and --line.',
        ],
      ];
      return { json: result, lines };
    });
}
