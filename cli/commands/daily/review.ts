import { Option } from 'commander';
import { groupBy } from '../../../shared/base/collections.ts';
import { assertDefined, StewardError } from '../../../shared/base/errors.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { isSafeInBulk, matchesChangeFilter, type ChangeFilter } from '../../../shared/review/inbox/bulk.ts';
import { CARD_SECTION_LABELS, needsOwnDecision, type Inbox } from '../../../shared/review/inbox/cards.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { CHANGE_FLAGS } from '../../../shared/sync/steward/flag.ts';
import { Invocation, type CliCommand } from '../../common/command.ts';
import type { Lines } from '../../common/output.ts';
import type { CardDetail } from './format-cards.ts';
import { formatOffers } from './format-rules.ts';

const withFilterOptions = (command: CliCommand): CliCommand =>
  command
    .option('--agent <name>', 'only this agent’s changes')
    .option('--file <path>', 'only changes to this file in the workspace')
    .addOption(new Option('--flag <flag>', 'only changes with this flag').choices(CHANGE_FLAGS))
    .option('--block <id>', 'only this block of new entries, from `steward review`');

const hasFilter = ({ agent, file, flag, block }: ChangeFilter): boolean =>
  (agent ?? file ?? flag ?? block) !== undefined;

async function listChanges(run: Invocation, filter: ChangeFilter): Promise<Inbox> {
  // This call fails for a misspelt name, which would otherwise look like an agent with no changes.
  if (filter.agent !== undefined) await run.call('review.policies', { root: run.root, agent: filter.agent });
  const { changes, groups } = await run.call('review.list', { root: run.root });
  return { changes: changes.filter((change) => matchesChangeFilter(change, filter)), groups };
}

/** Keeps the changes that `ids` name, if there are any, and the cards that still have a change. */
function narrowInbox({ changes, groups }: Inbox, ids: readonly string[]): Inbox {
  const named = new Set(
    ids.flatMap((id) => {
      const found = changes.some((change) => change.id === id) ? [id] : groups.find((card) => card.id === id)?.changes;
      if (found) return found;
      const message = `No undecided change has the id "${id}".`;
      throw new StewardError('outdated', message, '`steward review` lists the current changes.');
    }),
  );
  const kept = changes.filter(({ id }) => ids.length === 0 || named.has(id));
  const keptIds = new Set(kept.map(({ id }) => id));
  return { changes: kept, groups: groups.filter((card) => card.changes.some((id) => keptIds.has(id))) };
}

async function formatInbox(run: Invocation, { changes, groups }: Inbox, detail: CardDetail): Promise<Lines> {
  const { formatCard } = await import('./format-cards.ts');
  const byId = new Map(changes.map((change) => [change.id, change]));
  const cards = groups.map(({ agent, path, changes: ids }) => ({
    agent,
    path,
    changes: ids.filter((id) => byId.has(id)),
  }));
  const diffs = await run.call('review.cards', { root: run.root, cards });
  const texts = new Map(
    groups.map((card, at) => {
      const shown = card.changes.flatMap((id) => byId.get(id) ?? []);
      return [card, formatCard({ card, changes: shown, diff: assertDefined(diffs[at]) }, detail)];
    }),
  );
  const sections = [...groupBy(groups, ({ section }) => section)];
  const hasHeld = changes.some(({ held }) => held);
  return [
    sections.map(([section, own]) => [`${CARD_SECTION_LABELS[section]}:`, '', own.map((card) => texts.get(card))]),
    `${pluralize(changes.length, 'change')} in ${pluralize(groups.length, 'file')}. Each is already live on its agent${hasHeld ? ', unless it is held' : ''}.`,
    'Decide with `steward accept ID` or `steward reject ID`, for a whole file or for one change.',
    changes.some(needsOwnDecision) && 'A change marked ! is accepted only by its own id.',
  ];
}

/** The ids to decide on. `left` counts the changes that match the filter, but stay undecided because of `canSelect`. */
async function selectChanges(
  run: Invocation,
  ids: string[],
  filter: ChangeFilter,
  canSelect: (change: AnnotatedChange) => boolean,
): Promise<{ ids: string[]; read?: string[]; left: number }> {
  if (ids.length > 0 === hasFilter(filter))
    throw new StewardError(
      'invalid',
      `Give an id or a filter (--agent, --file, --flag, --block)${ids.length > 0 ? ', but not both' : ''}.`,
      '`steward review` lists the changes.',
    );
  if (ids.length > 0) return { ids, left: 0 };
  const { changes } = await listChanges(run, filter);
  const selected = changes.filter(canSelect).map(({ id }) => id);
  if (selected.length > 0) return { ids: selected, read: [], left: changes.length - selected.length };
  throw changes.length > 0
    ? new StewardError(
        'refused',
        'Every change that matches is flagged, pinned or held, or deletes or renames a file.',
        'Read each one with `steward review`, and accept it by its id.',
      )
    : new StewardError('missing', 'No undecided change matches that.', '`steward review` lists the current changes.');
}

const NEEDS_DEPLOYMENT = 'That takes effect with the next `steward deploy`.';

const formatDecided = (verb: string, count: number, isLive = false): Lines =>
  count > 0 &&
  `${verb} ${pluralize(count, 'change')}. ${isLive ? `${count === 1 ? 'It is' : 'Each is'} already live on the agent that made it.` : NEEDS_DEPLOYMENT}`;

const formatSkipped = (count: number): Lines =>
  count > 0 &&
  `Skipped ${pluralize(count, 'change')}. Flagged, pinned and held changes need their own ids, and a filter also skips deletions and renames of files.`;

export function addReviewCommands(program: CliCommand): void {
  withFilterOptions(program.fleetCommand('review'))
    .description(
      'Show the changes that wait for your decision, one card for each file: wipes, then boot files, then the rest. Run `steward pull` for new ones.',
    )
    .argument('[id...]', 'show only these cards or changes, in full')
    .option('--whole', 'show each file whole, with the place where its prompt is cut')
    .example('steward review --flag instruction')
    .handle(async (run, ids: string[], { whole, ...filter }: ChangeFilter & { whole?: boolean }) => {
      const inbox = narrowInbox(await listChanges(run, filter), ids);
      if (run.wantsJson) return { json: inbox, lines: [] };
      const { offers } = ids.length > 0 ? { offers: [] } : await run.call('rules.offers', { root: run.root });
      const lines = [
        inbox.changes.length > 0
          ? await formatInbox(run, inbox, whole ? 'whole' : ids.length > 0 ? 'full' : 'brief')
          : `No ${hasFilter(filter) ? 'such ' : ''}change is waiting. \`steward pull\` fetches new ones.`,
        formatOffers(offers.filter(({ agent }) => agent === (filter.agent ?? agent))),
      ];
      return { json: inbox, lines };
    });

  const addDecisionCommand = (name: string): CliCommand =>
    withFilterOptions(program.fleetCommand(name)).argument('[id...]', 'of a card or a change, from `steward review`');

  addDecisionCommand('accept')
    .description(
      'Accept cards or single changes into the fleet. Flagged, pinned and held changes need their own ids. A filter also skips deletions and renames of files, but takes the flag that you name.',
    )
    .addOption(new Option('--as <text>', 'accept one change in your own wording').conflicts('both'))
    .option('--both', 'also keep the approved lines; after a wipe, this restores the old text and keeps the new')
    .example('steward accept 3f9c2a71d0be')
    .handle(async (run, givenIds: string[], options: ChangeFilter & { as?: string; both?: boolean }) => {
      const { as: text, both, ...filter } = options;
      const [{ root }, [id]] = [run, givenIds];
      if (text !== undefined && givenIds.length !== 1)
        throw new StewardError('invalid', '--as needs exactly one change.', 'Give --as with one id.');
      const { ids, read, left } = await selectChanges(run, givenIds, filter, (change) => isSafeInBulk(change, filter));
      const result = await (text !== undefined && id
        ? run.call('review.edit', { root, id, text })
        : run.call(both ? 'review.both' : 'review.accept', { root, ids, read }));
      const { accepted, inNotes } = result;
      const isLive = text === undefined && !both && !accepted.some(({ held }) => held);
      const lines = [
        formatDecided(both ? 'Kept both sides of' : 'Accepted', accepted.length - inNotes, isLive),
        inNotes > 0 && `Recorded ${pluralize(inNotes, 'change')} to notes. A note does not count as approved.`,
        inNotes > 0 && !isLive && inNotes === accepted.length && NEEDS_DEPLOYMENT,
        formatSkipped(left + result.left),
      ];
      return { json: { ...result, left: left + result.left }, lines };
    });

  addDecisionCommand('reject')
    .description('Reject changes. The next deployment removes them from the agent.')
    .option('--reason <text>', 'your reason. The agent reads it once, in a private session, after the next deployment')
    .example('steward reject --block 81b7e4c09a52 --reason "Scraps of chat"')
    .handle(async (run, givenIds: string[], { reason, ...filter }: ChangeFilter & { reason?: string }) => {
      const { ids, read } = await selectChanges(run, givenIds, filter, () => true);
      const result = await run.call('review.reject', { root: run.root, ids, read, reason });
      return { json: result, lines: formatDecided('Rejected', result.rejected.length) };
    });

  program
    .fleetCommand('share')
    .description('Share new entries with all agents. They move from the agent’s own file into memory/shared.md.')
    .argument('<id...>', 'from `steward review`')
    .example('steward share 3f9c2a71d0be')
    .handle(async (run, ids: string[]) => {
      const result = await run.call('review.share', { root: run.root, ids });
      return { json: result, lines: [formatDecided('Shared', result.shared.length), formatSkipped(result.left)] };
    });
}
