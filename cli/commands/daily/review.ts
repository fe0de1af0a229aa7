import { Option } from 'commander';
import { groupBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { isSafeInBulk, matchesChangeFilter, type ChangeFilter } from '../../../shared/review/inbox/bulk.ts';
import type { ChangeCost } from '../../../shared/review/inbox/cost.ts';
import type { AnnotatedChange, Change } from '../../../shared/sync/steward/change.ts';
import { CHANGE_FLAGS } from '../../../shared/sync/steward/flag.ts';
import { Invocation, type CliCommand } from '../../common/command.ts';

/** Each change's cost takes two boots. Those further down the list show their size alone. */
const MAX_COSTS_SHOWN = 20;

const withFilterOptions = (command: CliCommand): CliCommand =>
  command
    .option('--agent <name>', 'only this agent’s changes')
    .option('--file <path>', 'only those to this file, as the workspace names it')
    .addOption(new Option('--flag <flag>', 'only those with this flag').choices(CHANGE_FLAGS))
    .option('--block <id>', 'only this run of new entries');

const hasFilter = ({ agent, file, flag, block }: ChangeFilter): boolean =>
  (agent ?? file ?? flag ?? block) !== undefined;

async function listChanges(run: Invocation, scope: ChangeFilter): Promise<AnnotatedChange[]> {
  // A misspelt name must not read as an agent with nothing waiting.
  if (scope.agent !== undefined) await run.call('review.policies', { root: run.root, agent: scope.agent });
  return (await run.call('review.list', { root: run.root })).changes.filter((change) =>
    matchesChangeFilter(change, scope),
  );
}

async function fetchCosts(
  run: Invocation,
  changes: readonly AnnotatedChange[],
): Promise<Map<string, ChangeCost | undefined>> {
  const costs = new Map<string, ChangeCost | undefined>();
  for (const [agent, own] of groupBy(changes, (change) => change.agent)) {
    const found = await run.call('review.costs', { root: run.root, agent, sets: own.map(({ id }) => [id]) });
    own.forEach(({ id }, at) => costs.set(id, found[at]));
  }
  return costs;
}

/** The ids to decide, and how many in the scope were passed over. */
async function selectChanges(
  run: Invocation,
  ids: string[],
  scope: ChangeFilter,
  isTaken: (change: AnnotatedChange) => boolean,
): Promise<{ ids: string[]; how?: 'bulk'; left: number }> {
  if (ids.length > 0 === hasFilter(scope))
    throw new StewardError(
      'invalid',
      'Give either ids, or some of --agent, --file, --flag and --block.',
      '`steward review` lists the changes.',
    );
  if (ids.length > 0) return { ids, left: 0 };
  const changes = await listChanges(run, scope);
  const taken = changes.filter(isTaken).map(({ id }) => id);
  if (taken.length > 0) return { ids: taken, how: 'bulk', left: changes.length - taken.length };
  throw changes.length > 0
    ? new StewardError(
        'refused',
        'Every change that matches is flagged or held, or deletes or renames a file.',
        'Look at each with `steward review`, and give its id.',
      )
    : new StewardError(
        'missing',
        'No undecided change matches that.',
        'Look at the changes as they are now, with `steward review`.',
      );
}

const formatDecided = (verb: string, changes: readonly Change[], left = 0): string[] => [
  `${verb} ${pluralize(changes.length, 'change')}. That takes effect with the next \`steward deploy\`.`,
  ...(left > 0
    ? [`Left for a look each, being flagged, held, deletions or renames: ${pluralize(left, 'change')}.`]
    : []),
];

export function addReviewCommands(program: CliCommand): void {
  withFilterOptions(program.fleetCommand('review'))
    .description('list the undecided changes, riskiest first, as of the last pull')
    .argument('[id...]', 'show only these, in full, with what each costs at boot')
    .example('steward review --flag instruction')
    .handle(async (run, ids: string[], scope: ChangeFilter) => {
      const all = await listChanges(run, scope);
      const unknown = ids.find((id) => !all.some((change) => change.id === id));
      if (unknown)
        throw new StewardError(
          'outdated',
          `No undecided change has the id "${unknown}".`,
          'List them as they are now, with `steward review`.',
        );
      const whole = ids.length > 0;
      const changes = whole ? all.filter(({ id }) => ids.includes(id)) : all;
      const costed = whole
        ? changes
        : run.wantsJson
          ? []
          : changes.filter(({ size }) => size.loads).slice(0, MAX_COSTS_SHOWN);
      const costs = await fetchCosts(run, costed);
      const { formatChangeBlocks: blockLines, formatChange: changeLines } = await import('./format-changes.ts');
      const closing = `${pluralize(changes.length, 'change')}. Decide with \`steward accept ID\` or \`steward reject ID\`. Those not held are live on their agents already.`;
      return {
        json: { changes: changes.map((change) => ({ ...change, cost: costs.get(change.id) })) },
        lines: [
          ...changes.flatMap((change) => changeLines(change, costs.get(change.id), whole)),
          ...(whole ? [] : blockLines(changes)),
          changes.length > 0
            ? closing
            : `No ${hasFilter(scope) ? 'such ' : ''}change is waiting. \`steward pull\` fetches new ones.`,
        ],
      };
    });

  const deciding = (name: string, description: string): CliCommand =>
    withFilterOptions(program.fleetCommand(name)).description(description).argument('[id...]', 'from `steward review`');

  deciding(
    'accept',
    'take changes into the fleet; in bulk, none that is held, deletes or renames a file, or has a flag that you did not name',
  )
    .addOption(new Option('--as <text>', 'accept one change in your own wording').conflicts('both'))
    .option('--both', 'keep the approved lines too; after a wipe, that restores the old text and keeps the new')
    .example('steward accept 3f9c2a71d0be')
    .handle(
      async (run, given: string[], { as: text, both, ...scope }: ChangeFilter & { as?: string; both?: boolean }) => {
        const [{ root }, [id]] = [run, given];
        if (text !== undefined && given.length !== 1)
          throw new StewardError('invalid', 'One wording stands for one change.', 'Give --as with one id.');
        const { ids, how, left } = await selectChanges(run, given, scope, (change) => isSafeInBulk(change, scope));
        const result = await (text !== undefined && id
          ? run.call('review.edit', { root, id, text })
          : run.call(both ? 'review.both' : 'review.accept', { root, ids, how }));
        return {
          json: { ...result, left },
          lines: formatDecided(both ? 'Kept both sides of' : 'Accepted', result.accepted, left),
        };
      },
    );

  deciding('reject', 'take changes off the agent')
    .option('--reason <text>', 'why; it is shown if the text comes back')
    .example('steward reject --block 81b7e4c09a52 --reason "Scraps of chat"')
    .handle(async (run, given: string[], { reason, ...scope }: ChangeFilter & { reason?: string }) => {
      const { ids, how } = await selectChanges(run, given, scope, () => true);
      const result = await run.call('review.reject', { root: run.root, ids, how, reason });
      return { json: result, lines: formatDecided('Rejected', result.rejected) };
    });

  program
    .fleetCommand('share')
    .description('move new entries from an agent’s own file into memory/shared.md, which every agent gets')
    .argument('<id...>', 'from `steward review`')
    .example('steward share 3f9c2a71d0be')
    .handle(async (run, ids: string[]) => {
      const result = await run.call('review.share', { root: run.root, ids });
      return { json: result, lines: formatDecided('Shared', result.shared) };
    });
}
