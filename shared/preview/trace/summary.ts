import { listed } from '../../base/text/wording.ts';
import { SESSION_NAMES, SESSIONS } from '../../base/sessions.ts';
import type { Cell } from './trace.ts';

export interface Summary {
  readonly headline: string;
  /** The cell that the headline is about. */
  readonly cell: Cell | undefined;
}

const agentsOf = (cells: readonly Cell[]): string => listed([...new Set(cells.map((cell) => cell.agent))]);

/** The headline of a trace: the worst thing that happens to the phrase in any agent that has it. */
export function summaryOf(cells: readonly Cell[]): Summary {
  const having = (...statuses: readonly Cell['status'][]): Cell[] =>
    cells.filter((cell) => statuses.includes(cell.status));
  const about = (some: readonly Cell[], headline: string): Summary => ({ headline, cell: some[0] });
  const [loaded, cut, unloaded] = [having('loaded'), having('cut'), having('not-loaded')];
  if (cut.length > 0) return about(cut, `It does not reach ${agentsOf(cut)} whole.`);
  const lacking = having('absent').filter((cell) => cell.path !== undefined);
  if (lacking.length > 0) return about(lacking, `It does not reach ${agentsOf(lacking)}.`);
  const unknown = having('unknown');
  const doubted = loaded.length + unloaded.length > 0 ? unknown : unknown.filter((cell) => cell.file !== undefined);
  if (doubted.length > 0) return about(doubted, `It is unknown whether it reaches ${agentsOf(doubted)}.`);
  if (loaded.length === 0 && unloaded.length > 0) return about(unloaded, 'No session gets this text.');
  if (loaded.length === 0) {
    return about(
      unknown,
      unknown.length > 0 ? 'It is in none of the files that Steward has.' : 'No agent has this text.',
    );
  }
  if (unloaded.length === 0) return about(loaded, `It reaches ${agentsOf(loaded)} in every kind of session.`);
  const missed = SESSIONS.filter(
    (session) => unloaded.some((cell) => cell.session === session) && !loaded.some((cell) => cell.session === session),
  );
  if (missed.length === 0) return about(unloaded, `Some sessions of ${agentsOf(unloaded)} do not get it.`);
  const kinds = missed.map((session) => SESSION_NAMES[session].toLowerCase().replace(/ session$/, ''));
  return about(
    unloaded.filter((cell) => missed.includes(cell.session)),
    `No ${listed(kinds, 'or')} session gets this text.`,
  );
}
