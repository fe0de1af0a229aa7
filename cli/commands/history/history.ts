import fs from 'node:fs';
import path from 'node:path';
import type { CommandResult } from '../../../core/api/commands/table.ts';
import { isWithin } from '../../../core/platform/disk/folder.ts';
import { isFleet } from '../../../core/platform/disk/is-fleet.ts';
import { StewardError, toProblem } from '../../../shared/base/errors.ts';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import {
  buildTimeline,
  CURRENT_VERSION,
  shortenId,
  type AuditEvent,
  type HistoryVersion,
  type VersionFile,
} from '../../../shared/review/history/version.ts';
import { Invocation, type CliCommand, type CommandOutput } from '../../common/command.ts';
import { formatFileDiff, formatLocalTime, formatTable, indent, type Lines } from '../../common/output.ts';
import { formatDryRunNote, UNDO_HINT } from './rollback.ts';

const MAX_FILES_SHOWN = 8;
const MORE_HINT = 'To see older versions, raise --limit.';

/** Finds the enclosing fleet, or else uses the current folder. `givenPath` may be relative to either of them. */
function resolveHistoryPath(run: Invocation, givenPath = ''): { root: string; path: string } {
  let root = run.root;
  for (let folder = root; !run.hasFleetOption && folder !== path.dirname(folder); folder = path.dirname(folder))
    if (isFleet(folder) && /^(?:shared|agents)(?:$|[/\\])/.test(path.relative(folder, run.root))) root = folder;
  const file = [path.resolve(givenPath), path.resolve(root, givenPath)].find((each) => isWithin(root, each));
  // A path outside the fleet is treated as a plain folder, or a file in one.
  if (!file && fs.existsSync(givenPath)) {
    const absolute = path.resolve(givenPath);
    return fs.statSync(absolute).isDirectory()
      ? { root: absolute, path: '' }
      : { root: path.dirname(absolute), path: path.basename(absolute) };
  }
  if (!file)
    throw new StewardError('missing', `${givenPath} is not in ${root}.`, 'Give a path such as agents/ops/MEMORY.md.');
  const relative = path.relative(root, file).split(path.sep).join('/');
  if (relative && fs.existsSync(path.join(file, '.git'))) return { root: file, path: '' };
  const isFolder = relative !== '' && fs.statSync(file, { throwIfNoEntry: false })?.isDirectory();
  return { root, path: isFolder ? `${relative}/` : relative };
}

function formatChangedFile(file: VersionFile): string {
  const { kind, renamedFrom, added, removed, size, wipe, previous, isNote } = file;
  const action = { create: ', new', delete: ', deleted', edit: '', rename: `, renamed from ${renamedFrom}` }[kind];
  const warning = wipe
    ? `  WIPE: ${formatNumber(wipe.lost)} of ${pluralize(wipe.before, 'character')} removed; ${shortenId(previous ?? '')} has them`
    : kind === 'delete' && previous
      ? `; ${shortenId(previous)} has its last text`
      : '';
  return `    ${file.path}${isNote ? ' (note)' : ''}${action}  +${formatNumber(added)} −${formatNumber(removed)}, now ${pluralize(size, 'character')}${warning}`;
}

const formatVersion = ({ id, time, by, subject, files }: HistoryVersion): Lines => [
  `${shortenId(id)}  ${formatLocalTime(time)}  ${by}: ${subject}`,
  files.slice(0, MAX_FILES_SHOWN).map(formatChangedFile),
  files.length > MAX_FILES_SHOWN && `    and ${pluralize(files.length - MAX_FILES_SHOWN, 'more file')}`,
];

const formatAuditEvent = ({ time, title, subject, detail }: AuditEvent): Lines => [
  `${' '.repeat(10)}  ${formatLocalTime(time)}  ${subject ? `${title}: ${subject}` : title}`,
  indent(detail, '    '),
];
interface HistoryOptions {
  readonly lines?: boolean;
  readonly compare?: string;
  readonly with?: string;
  readonly wipes?: boolean;
  readonly replaced?: boolean;
  readonly machine?: string;
  readonly limit: string;
}

function describeReplaced(result: CommandResult<'history.replaced'>): CommandOutput {
  const rows = result.replaced.map(({ id, time, path: file, missing }) => [
    id,
    formatLocalTime(time),
    missing ? `${file}, not on disk` : file,
  ]);
  const closing =
    rows.length > 0
      ? 'These are the texts from before Steward replaced or deleted a file. `steward restore PATH --to ID` restores one.'
      : 'Steward has not replaced any file here.';
  return { json: result, lines: [formatTable(rows), result.more && MORE_HINT, closing] };
}

export function addHistoryCommands(program: CliCommand): void {
  program
    .fleetCommand('history')
    .description('Show who changed what, and when. It works in a fleet or in any git repository, and changes nothing.')
    .argument('[path]', 'a file or folder (default: all)')
    .option('--lines', 'show who wrote each line of the file')
    .option('--compare <version>', 'show what has changed in the file since this version or date')
    .option('--with <version>', 'with --compare: compare with this version instead of the current file')
    .option('--wipes', 'list only versions that removed much of a file, including those on the agents’ machines')
    .option('--replaced', 'list the texts that Steward replaced or deleted outside a fleet’s history')
    .option('--machine <agent>', 'list the versions on that agent’s machine, decided or not')
    .option('--limit <count>', 'how many versions to list', '30')
    .example('steward history agents/ops/MEMORY.md --lines')
    .handle(async (run, givenPath: string | undefined, options: HistoryOptions) => {
      const place = resolveHistoryPath(run, givenPath);
      if ((options.lines ?? options.compare) && /(?:^|\/)$/.test(place.path))
        throw new StewardError(
          'invalid',
          'That option needs a single file.',
          'Give its path, such as agents/ops/MEMORY.md.',
        );
      if (options.lines) {
        const result = await run.call('history.lines', place);
        const rows = result.lines.map(({ line, text, id, time, by }) => [
          shortenId(id ?? ''),
          time ? formatLocalTime(time) : '',
          by ?? (text.trim() && 'Not committed yet'),
          `${line}`,
          text,
        ]);
        return { json: result, lines: formatTable(rows) };
      }
      if (options.compare !== undefined) {
        const to = options.with ?? CURRENT_VERSION;
        const difference = await run.call('history.compare', { ...place, from: options.compare, to });
        return { json: difference, lines: formatFileDiff(difference) };
      }
      const [{ wipes, machine }, limit] = [options, Number(options.limit)];
      if (options.replaced) return describeReplaced(await run.call('history.replaced', { ...place, limit }));
      let result;
      try {
        result = await run.call('history.list', { ...place, wipes, machine, limit });
      } catch (error) {
        if (toProblem(error).kind !== 'missing' || wipes || isFleet(place.root)) throw error;
        // Outside a repository, the replaced texts are the only history.
        const copies = await run.call('history.replaced', { ...place, limit });
        if (copies.replaced.length === 0) throw error;
        return describeReplaced(copies);
      }
      if (result.versions.length === 0 && !wipes && place.path && !fs.existsSync(path.join(place.root, place.path)))
        throw new StewardError(
          'missing',
          `${place.path} has never existed here.`,
          'In a fleet, give a path such as agents/ops/MEMORY.md.',
        );
      const empty = wipes ? 'No wipe was found.' : 'There are no versions yet.';
      const lines = buildTimeline(result.versions, result.events).map((each) =>
        'files' in each ? formatVersion(each) : formatAuditEvent(each),
      );
      return { json: result, lines: [lines, result.more ? MORE_HINT : result.versions.length === 0 && empty] };
    });

  program
    .fleetCommand('restore')
    .description('Restore an earlier version of a file or an agent.')
    .argument('<path>', 'a file, or an agent’s folder to restore all its files except notes')
    .requiredOption('--to <version>', 'an id from `steward history`, or a date')
    .option('--dry-run', 'only show what that would change')
    .option('--seen <id>', 'refuse if anything has changed since the dry run that printed this id')
    .example('steward restore agents/ops/MEMORY.md --to 5d41402abc')
    .handle(async (run, givenPath: string, options: { to: string; dryRun?: boolean; seen?: string }) => {
      const { to: version, dryRun, seen } = options;
      const place = resolveHistoryPath(run, givenPath);
      const agent = /^agents\/([^/]+)\/?$/.exec(place.path)?.[1];
      const undoHint = isFleet(place.root)
        ? UNDO_HINT
        : 'The replaced text is kept: `steward history --replaced` lists it.';
      if (agent !== undefined && isFleet(place.root)) {
        const result = await run.call('history.rollBack', { root: place.root, agent, version, dryRun, seen });
        if (result.files.length === 0) return { json: result, lines: 'Its files already match that version.' };
        const closing = dryRun ? formatDryRunNote(result.seen) : `Rolled ${agent} back. ${undoHint}`;
        return { json: result, lines: [result.files.map(formatFileDiff), closing] };
      }
      if (dryRun) {
        const difference = await run.call('history.compare', { ...place, from: CURRENT_VERSION, to: version });
        return { json: difference, lines: [formatFileDiff(difference), formatDryRunNote(difference.seen)] };
      }
      const { path: file, changed } = await run.call('history.restore', { ...place, version, seen });
      const lines = changed ? `Restored ${file}. ${undoHint}` : `${file} already matches that version.`;
      return { json: { path: file, changed }, lines };
    });
}
