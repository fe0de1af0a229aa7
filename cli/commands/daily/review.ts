import { Option } from 'commander';
import { groupBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { isSafeInBulk, matchesChangeFilter, type ChangeFilter } from '../../../shared/review/inbox/bulk.ts';
import type { ChangeCost } from '../../../shared/review/inbox/cost.ts';
import type { AnnotatedChange, Change } from '../../../shared/sync/steward/change.ts';
import { CHANGE_FLAGS } from '../../../shared/sync/steward/flag.ts';
import { Invocation, type CliCommand } from '../../common/command.ts';
import type { Lines } from '../../common/output.ts';

/** Calculating a change's cost takes two previews. Changes further down the list show only their size. */
const MAX_COSTS_SHOWN = 20;

const withFilterOptions = (command: CliCommand): CliCommand =>
  command
    .option('--agent <name>', 'only this agent’s changes')
    .option('--file <path>', 'only changes to this file in the workspace')
    .addOption(new Option('--flag <flag>', 'only changes with this flag').choices(CHANGE_FLAGS))
    .option('--block <id>', 'only this block of new entries, from `steward review`');

const hasFilter = ({ agent, file, flag, block }: ChangeFilter): boolean =>
  (agent ?? file ?? flag ?? block) !== undefined;

async function listChanges(run: Invocation, filter: ChangeFilter): Promise<AnnotatedChange[]> {
  // This call fails for a misspelt name, which would otherwise look like an agent with no changes.
  if (filter.agent !== undefined) await run.call('review.policies', { root: run.root, agent: filter.agent });
  const { changes } = await run.call('review.list', { root: run.root });
  return changes.filter((change) => matchesChangeFilter(change, filter));
}

async function fetchCosts(
  run: Invocation,
  changes: readonly AnnotatedChange[],
): Promise<Map<string, ChangeCost | undefined>> {
  const costs = new Map<string, ChangeCost | undefined>();
  for (const [agent, group] of groupBy(changes, (change) => change.agent)) {
    const agentCosts = await run.call('review.costs', { root: run.root, agent, sets: group.map(({ id }) => [id]) });
    group.forEach(({ id }, at) => costs.set(id, agentCosts[at]));
  }
  return costs;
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
  const changes = await listChanges(run, filter);
  const selected = changes.filter(canSelect).map(({ id }) => id);
  if (selected.length > 0) return { ids: selected, read: [], left: changes.length - selected.length };
  throw changes.length > 0
    ? new StewardError(
        'refused',
        'Every change that matches is flagged or held, or deletes or renames a file.',
        'Read each one with `steward review`, and accept it by its id.',
      )
    : new StewardError('missing', 'No undecided change matches that.', '`steward review` lists the current changes.');
}

const formatDecided = (verb: string, changes: readonly Change[], left = 0, isLive = false): Lines => [
  `${verb} ${pluralize(changes.length, 'change')}. ${isLive ? `${changes.length === 1 ? 'It is' : 'Each is'} already live on the agent that made it.` : 'That takes effect with the next `steward deploy`.'}`,
  left > 0 &&
    `Skipped ${pluralize(left, 'change')}. Flagged or held changes, deletions and renames must be accepted by id.`,
];

export function addReviewCommands(program: CliCommand): void {
  withFilterOptions(program.fleetCommand('review'))
    .description(
      'List the changes that wait for your decision. The riskiest come first. Run `steward pull` for new ones.',
    )
    .argument('[id...]', 'show only these changes, in full, with their effect on the prompt')
    .example('steward review --flag instruction')
    .handle(async (run, ids: string[], filter: ChangeFilter) => {
      const all = await listChanges(run, filter);
      const unknownId = ids.find((id) => !all.some((change) => change.id === id));
      if (unknownId)
        throw new StewardError(
          'outdated',
          `No undecided change has the id "${unknownId}".`,
          '`steward review` lists the current changes.',
        );
      const inFull = ids.length > 0;
      const changes = inFull ? all.filter(({ id }) => ids.includes(id)) : all;
      const firstLoaded = run.wantsJson ? [] : changes.filter(({ size }) => size.loads).slice(0, MAX_COSTS_SHOWN);
      const costs = await fetchCosts(run, inFull ? changes : firstLoaded);
      const { formatChangeBlocks, formatChange } = await import('./format-changes.ts');
      const hasHeld = changes.some(({ held }) => held);
      const closing = `${pluralize(changes.length, 'change')}. Decide with \`steward accept ID\` or \`steward reject ID\`. Each is already live on its agent${hasHeld ? ', unless it is held' : ''}.`;
      return {
        json: { changes: changes.map((change) => ({ ...change, cost: costs.get(change.id) })) },
        lines: [
          changes.map((change) => formatChange(change, costs.get(change.id), inFull)),
          !inFull && formatChangeBlocks(changes),
          changes.length > 0 && closing,
        ],
        ifEmpty: `No ${hasFilter(filter) ? 'such ' : ''}change is waiting. \`steward pull\` fetches new ones.`,
      };
    });

  const addDecisionCommand = (name: string): CliCommand =>
    withFilterOptions(program.fleetCommand(name)).argument('[id...]', 'from `steward review`');

  addDecisionCommand('accept')
    .description(
      'Accept changes into the fleet. A filter skips held changes, deletions and renames of files, and changes with a flag that you did not name.',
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
      const verb = both ? 'Kept both sides of' : 'Accepted';
      const isLive = text === undefined && !both && !result.accepted.some(({ held }) => held);
      return { json: { ...result, left }, lines: formatDecided(verb, result.accepted, left, isLive) };
    });

  addDecisionCommand('reject')
    .description('Reject changes. The next deployment removes them from the agent.')
    .option('--reason <text>', 'your reason, which is shown if the agent writes the text again')
    .example('steward reject --block 81b7e4c09a52 --reason "Scraps of chat"')
    .handle(async (run, givenIds: string[], { reason, ...filter }: ChangeFilter & { reason?: string }) => {
      const { ids, read } = await selectChanges(run, givenIds, filter, () => true);
      const result = await run.call('review.reject', { root: run.root, ids, read, reason });
      return { json: result, lines: formatDecided('Rejected', result.rejected) };
    });

  program
    .fleetCommand('share')
    .description('Share new entries with all agents. They move from the agent’s own file into memory/shared.md.')
    .argument('<id...>', 'from `steward review`')
    .example('steward share 3f9c2a71d0be')
    .handle(async (run, ids: string[]) => {
      const result = await run.call('review.share', { root: run.root, ids });
      return { json: result, lines: formatDecided('Shared', result.shared) };
    });
}
