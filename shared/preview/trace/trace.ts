import type { Files } from '../../base/paths/files.ts';
import type { SessionKind } from '../../base/sessions.ts';
import { formatList } from '../../base/text/format.ts';
import { getLineNumber, type TextRange } from '../../base/text/lines.ts';
import type { Boot } from '../../runtimes/common/boot/boot.ts';
import { explainUnknownFile } from '../../runtimes/common/boot/unknown-files.ts';
import { getProfileWarnings } from '../../runtimes/runtimes.ts';
import { findBlockRange } from '../../sync/boot-block/block-region.ts';
import { bootForecast, type Forecast } from '../boot/forecast.ts';
import { findPhrase } from './find.ts';
import { byArrival, getDecodedText, getRangeOutcome, type Arrival } from './outcome.ts';

type TraceStatus = 'loaded' | 'cut' | 'not-loaded' | 'absent' | 'unknown';

/** Whether a phrase reaches one agent in one session kind. */
export interface TraceCell {
  readonly agent: string;
  readonly session: SessionKind;
  readonly status: TraceStatus;
  readonly reason: string;
  readonly arrival?: Arrival;
  /** The workspace file that contains the phrase. */
  readonly file?: string;
  /** That file's path in the open project. Undefined if the phrase is only in the agent's workspace so far. */
  readonly path?: string;
  readonly line?: number;
  /** The phrase is present or missing because of a change that waits in the inbox. */
  readonly undecided?: boolean;
}

const ARRIVAL_RESULTS: Record<Arrival, { readonly status: TraceStatus; readonly label: string }> = {
  whole: { status: 'loaded', label: 'Loads' },
  unknown: { status: 'unknown', label: 'Unknown' },
  rewritten: { status: 'cut', label: 'In digest' },
  part: { status: 'cut', label: 'Partly cut' },
  cut: { status: 'cut', label: 'Cut' },
  removed: { status: 'cut', label: 'Removed' },
  'not-loaded': { status: 'not-loaded', label: 'Not loaded' },
};

export const getCellLabel = ({ arrival, status }: TraceCell): string =>
  arrival ? ARRIVAL_RESULTS[arrival].label : status === 'absent' ? 'Absent' : 'Unknown';

/** A one-letter phrase matches everywhere, and the first and last matches in a file are enough. */
const MAX_MATCHES = 200;

const keepFirstAndLast = <T>(matches: readonly T[]): T[] =>
  matches.toSpliced(MAX_MATCHES / 2, Math.max(0, matches.length - MAX_MATCHES));

interface PhraseMatch extends Pick<TraceCell, 'path' | 'line' | 'undecided'> {
  readonly file: string;
  readonly range: TextRange;
}

function findMatches(forecast: Forecast, file: string, phrase: string, project: Files): PhraseMatch[] {
  const text = getDecodedText(forecast, file);
  const ranges = findPhrase(text, phrase);
  if (ranges.length === 0) return [];
  const block = findBlockRange(file === forecast.profile.blockFile && forecast.block ? text : '');
  const isOutsideBlock = (range: TextRange): boolean => range.to <= block.from || range.from >= block.to;
  const path = forecast.sources[file];
  const approved = path === undefined ? undefined : project[path];
  const inProject = findPhrase(approved ?? '', phrase);
  const isSynced = !forecast.readOnly.includes(file);

  const undecided = isSynced && !forecast.requested.includes(file);
  const outsideBlock = ranges.filter(isOutsideBlock).map((range, index) => ({ range, index }));
  const located = keepFirstAndLast(outsideBlock).map(({ range, index }): PhraseMatch => {
    const projectRange = inProject[index] ?? inProject.at(-1);
    return projectRange
      ? { file, range, path, line: getLineNumber(approved ?? '', projectRange.from) }
      : { file, range, line: getLineNumber(text, range.from), undecided };
  });
  const inBlock = keepFirstAndLast(ranges.filter((range) => !isOutsideBlock(range)));
  return [...located, ...inBlock.map((range) => ({ file, range }))];
}

/** Finds the phrase in the approved text, when the workspace will not contain it. */
function findApprovedOnly(
  { source, sources, requested }: Forecast,
  phrase: string,
  project: Files,
): Pick<TraceCell, 'file' | 'path' | 'line' | 'undecided' | 'reason' | 'status'> | undefined {
  for (const [file, path] of Object.entries(sources)) {
    const text = project[path] ?? '';
    const [match] = findPhrase(text, phrase);
    if (!match) continue;
    const place = { file, path, line: getLineNumber(text, match.from) };
    const unknownReason = explainUnknownFile(source, file);
    if (unknownReason) return { ...place, status: 'unknown', reason: `The fleet has it in ${file}. ${unknownReason}.` };
    const isRequested = requested.includes(file);
    const why = isRequested
      ? 'the agent has not made your requested edit yet'
      : 'the agent has changed or removed it, and that is undecided';
    return { ...place, status: 'absent', undecided: !isRequested, reason: `The fleet has it in ${file}, but ${why}.` };
  }
  return undefined;
}

/** The files that this session may load, and whose text Steward does not have. */
const listUnknownFiles = ({ source }: Forecast, boot: Boot): string[] =>
  boot.files
    .filter(({ name, status, withheld }) =>
      withheld ? status !== 'not-loaded' : status === 'unknown' && source.files[name] === null,
    )
    .map(({ name }) => name);

/** One place in a workspace. Without a range, the file does not have the phrase. */
interface TracePlace {
  readonly file: string;
  readonly range?: TextRange;
}

/**
 * Returns a cell for each session kind of the runtime. `project` has the open project's texts, for the links.
 * With `only`, other places that have the phrase are ignored.
 */
export function tracePhrase(
  agent: string,
  forecast: Forecast,
  phrase: string,
  project: Files,
  only?: TracePlace,
): TraceCell[] {
  const chosen: PhraseMatch[] | undefined = only && (only.range ? [{ file: only.file, range: only.range }] : []);
  const matches =
    chosen ??
    Object.keys(forecast.source.files)
      .flatMap((file) => findMatches(forecast, file, phrase, project))
      // If two matches load equally well, show the one that can be edited.
      .toSorted((a, b) => Number(b.path !== undefined) - Number(a.path !== undefined));

  const approvedOnly = matches.length === 0 ? findApprovedOnly(forecast, phrase, project) : undefined;

  const cells = forecast.profile.sessions.map((session): TraceCell => {
    const boot = bootForecast(forecast, session);
    const unknown = listUnknownFiles(forecast, boot);
    const [best] = matches
      .map(({ range, ...place }) => ({ ...place, ...getRangeOutcome(forecast, boot, place.file, range) }))
      .toSorted(byArrival);
    const unknownNote = `Steward does not have the text of ${formatList(unknown)}, which may contain it.`;
    if (!best && approvedOnly) return { agent, session, ...approvedOnly };
    if (!best && unknown.length > 0) return { agent, session, status: 'unknown', reason: unknownNote };
    if (!best) return { agent, session, status: 'absent', reason: `It is in none of ${agent}’s files.` };
    // A copy that does not load proves nothing while Steward cannot read another file that does load.
    const isUncertain = best.arrival !== 'whole' && unknown.some((name) => explainUnknownFile(forecast.source, name));
    const remarks = [
      best.undecided && 'The agent wrote it, and it is not approved.',
      forecast.requested.includes(best.file) && `An edit to ${best.file} waits for the agent.`,
      best.arrival !== 'whole' && unknown.length > 0 && unknownNote,
      ...getProfileWarnings(forecast.profile),
    ];
    const reason = [`${best.reason}.`, ...remarks.filter(Boolean)].join(' ');
    const arrival = isUncertain ? 'unknown' : best.arrival;
    return { agent, session, status: ARRIVAL_RESULTS[arrival].status, ...best, arrival, reason };
  });
  if (!forecast.staleReason) return cells;
  const prefix = `${forecast.staleReason}. According to its last report: `;
  return cells.map((cell) => ({ ...cell, status: 'unknown', arrival: 'unknown', reason: prefix + cell.reason }));
}
