import type { Command } from 'commander';
import { StewardError } from '../shared/errors.ts';
import { HELD_BECAUSE, type Change } from '../shared/review/change.ts';
import { count } from '../shared/text/wording.ts';
import { define, inFleet } from './run.ts';

const MOST_LINES = 12;

const KINDS: Record<Change['kind'], string> = {
  edit: '',
  move: 'moved',
  create: 'new file',
  delete: 'file deleted',
  rename: 'renamed from',
};

function describe(change: Change): string[] {
  const lines =
    change.kind === 'move'
      ? change.added.map((line) => `~ ${line}`)
      : [...change.removed.map((line) => `- ${line}`), ...change.added.map((line) => `+ ${line}`)];
  return [
    [change.id, `${change.agent}/${change.path}`, change.heading, KINDS[change.kind], change.renamedFrom]
      .filter(Boolean)
      .join('  '),
    ...(change.heldBecause ? [`  Held: ${HELD_BECAUSE[change.heldBecause]}`] : []),
    ...lines.slice(0, MOST_LINES).map((line) => `  ${line}`),
    ...(lines.length > MOST_LINES
      ? [`  … and ${count(lines.length - MOST_LINES, 'more line')}; --json has them all`]
      : []),
    '',
  ];
}

export function addReviewCommands(program: Command): void {
  define(
    inFleet(program.command('review')).description('list the undecided changes, riskiest first, as of the last pull'),
    'steward review --json',
    async (run) => {
      const result = await run.call('review.list', { root: run.root });
      const { changes } = result;
      const closing = `${count(changes.length, 'change')}. Decide with \`steward accept ID\` or \`steward reject ID\`. Those not held are live on their agents already.`;
      return {
        json: result,
        lines: [
          ...changes.flatMap(describe),
          changes.length > 0 ? closing : 'No change is waiting. `steward pull` fetches new ones.',
        ],
      };
    },
  );

  const deciding = (name: string, description: string): Command =>
    inFleet(program.command(name)).description(description).argument('<id...>', 'from `steward review`');
  const decided = (verb: string, changes: readonly Change[]): string[] => [
    `${verb} ${count(changes.length, 'change')}. That takes effect with the next \`steward deploy\`.`,
  ];

  define(
    deciding('accept', 'take changes into the fleet').option('--as <text>', 'accept one change in your own wording'),
    'steward accept 3f9c2a71d0be',
    async (run, ids: [string, ...string[]], { as: text }: { as?: string }) => {
      if (text !== undefined && ids.length > 1)
        throw new StewardError('invalid', 'One wording cannot stand for several changes.', 'Give --as with one id.');
      const result = await (text === undefined
        ? run.call('review.accept', { root: run.root, ids })
        : run.call('review.edit', { root: run.root, id: ids[0], text }));
      return { json: result, lines: decided('Accepted', result.accepted) };
    },
  );

  define(
    deciding('reject', 'take changes off the agent'),
    'steward reject 3f9c2a71d0be 81b7e4c09a52',
    async (run, ids: string[]) => {
      const result = await run.call('review.reject', { root: run.root, ids });
      return { json: result, lines: decided('Rejected', result.rejected) };
    },
  );
}
