import { SESSION_KINDS, SESSION_LABELS } from '../../base/sessions.ts';
import { formatList } from '../../base/text/format.ts';
import type { TraceCell } from './trace.ts';

export interface TraceSummary {
  readonly headline: string;
  /** The cell that the headline is about. */
  readonly cell: TraceCell | undefined;
}

const listAgentNames = (cells: readonly TraceCell[]): string =>
  formatList([...new Set(cells.map((cell) => cell.agent))]);

/** The headline of a trace: the worst thing that happens to the phrase in any agent that has it. */
export function summarizeTrace(cells: readonly TraceCell[]): TraceSummary {
  const withStatus = (...statuses: readonly TraceCell['status'][]): TraceCell[] =>
    cells.filter((cell) => statuses.includes(cell.status));
  const result = (some: readonly TraceCell[], headline: string): TraceSummary => ({ headline, cell: some[0] });
  const [loaded, cut, unloaded] = [withStatus('loaded'), withStatus('cut'), withStatus('not-loaded')];
  if (cut.length > 0) return result(cut, `It does not reach ${listAgentNames(cut)} in full.`);
  const absent = withStatus('absent').filter((cell) => cell.path !== undefined);
  if (absent.length > 0) return result(absent, `It does not reach ${listAgentNames(absent)}.`);
  const unknown = withStatus('unknown');
  const uncertain = loaded.length + unloaded.length > 0 ? unknown : unknown.filter((cell) => cell.file !== undefined);
  if (uncertain.length > 0) return result(uncertain, `It is unknown whether it reaches ${listAgentNames(uncertain)}.`);
  if (loaded.length === 0 && unloaded.length > 0) return result(unloaded, 'No session gets this text.');
  if (loaded.length === 0 && unknown.length > 0) return result(unknown, 'It is in none of the files that Steward has.');
  if (loaded.length === 0) return result([], 'No agent has this text.');
  if (unloaded.length === 0) return result(loaded, `It reaches ${listAgentNames(loaded)} in every kind of session.`);
  const sessions = SESSION_KINDS.filter(
    (session) => unloaded.some((cell) => cell.session === session) && !loaded.some((cell) => cell.session === session),
  );
  if (sessions.length === 0) return result(unloaded, `Some sessions of ${listAgentNames(unloaded)} do not get it.`);
  const kinds = sessions.map((session) => SESSION_LABELS[session].toLowerCase().replace(/ session$/, ''));
  const missedCells = unloaded.filter((cell) => sessions.includes(cell.session));
  return result(missedCells, `No ${formatList(kinds, 'or')} session gets this text.`);
}
