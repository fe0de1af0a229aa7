import type { NotesOfDay, RecordedNote } from '../../../core/fleet/review/digest.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import { quoteShellWord } from '../../../shared/documents/preflight/tools.ts';
import { shortenId } from '../../../shared/review/history/version.ts';
import { revealHiddenText } from '../../../shared/review/inbox/reveal-hidden.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatFileDiff, formatTable, indent, type Lines } from '../../common/output.ts';

const formatLineCounts = ({ added, removed }: RecordedNote): string =>
  [added > 0 && `+${formatNumber(added)}`, removed > 0 && `-${formatNumber(removed)}`].filter(Boolean).join(' ');

const formatName = ({ path, renamedFrom, isNamed }: RecordedNote): string =>
  revealHiddenText(`${path}${renamedFrom ? `, from ${renamedFrom}` : ''}${isNamed ? '  (a boot file names it)' : ''}`);

const formatDay = ({ day, agent, notes }: NotesOfDay): Lines => [
  `${day}  ${agent}  ${pluralize(notes.length, 'note')}`,
  indent(formatTable(notes.map((note) => [note.kind, formatLineCounts(note), formatName(note)]))),
  '',
];

export function addNotesCommand(program: CliCommand): void {
  program
    .fleetCommand('notes')
    .description('List the notes that were recorded without review, by day. With a file, show what changed in it.')
    .argument('[agent]', 'only this agent')
    .argument('[file]', 'a note’s path in the workspace')
    .option('--since <day>', 'the first day, as YYYY-MM-DD (default: the last 7 days)')
    .example('steward notes ops memory/2026-09-23.md')
    .handle(async (run, agent: string | undefined, file: string | undefined, options: { since?: string }) => {
      const { root } = run;
      const digest = await run.call('review.notes', { root, agent, since: options.since });
      if (file === undefined) {
        const hint = 'These need no decision. To read or restore one, run `steward notes AGENT FILE`.';
        const lines = digest.days.length > 0 && [digest.days.map(formatDay), hint];
        return { json: digest, lines, ifEmpty: `No note has been recorded since ${digest.since}.` };
      }
      const days = [];
      for (const { day, notes } of digest.days) {
        const note = notes.find((each) => [each.path, each.source].includes(file));
        if (note)
          days.push({ day, ...note, difference: await run.call('review.note', { root, source: note.source, day }) });
      }
      if (days.length === 0)
        throw new StewardError(
          'missing',
          `No change to ${file} has been recorded since ${digest.since}.`,
          `Run \`steward notes ${agent}\` to list the notes, or look further back with --since.`,
        );
      const lines = days.map(({ day, difference, before }) => [
        day,
        formatFileDiff(difference).map(revealHiddenText),
        before &&
          `To restore the earlier text: steward restore ${quoteShellWord(before.path)} --to ${shortenId(before.version)}`,
        '',
      ]);
      return { json: { since: digest.since, days }, lines };
    });
}
