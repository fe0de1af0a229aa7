// Programs keep working: all that a release has offered stands in offered.txt, and no line may ever leave it.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { LOADERS } from '../../core/api/commands/table.ts';
import { TOOLS } from '../../core/api/mcp/tools.ts';
import { Hooked } from '../support/hooked.ts';
import { offeredCommands } from '../support/offered.ts';
import { aWeekIn } from './week.ts';

const RELEASED = new URL('offered.txt', import.meta.url);

/** As `agents[].name`. A key that is a file's name or an id is `*`. */
function fieldsOf(value, before = '') {
  if (Array.isArray(value)) return value.flatMap((each) => fieldsOf(each, `${before}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) => {
    const field = `${before}${before && '.'}${/^[a-z][a-z\d]*$/i.test(key) && !/^[\da-f]{8,}$/.test(key) ? key : '*'}`;
    return [field, ...fieldsOf(each, field)];
  });
}

const withParts = (kind, name, parts) => [`${kind} ${name}`, ...parts.map((part) => `${kind} ${name}: ${part}`)];

test('every command, flag, JSON field, route and MCP tool of a release is still offered', async () => {
  const world = new Hooked();
  const { printed, home, fleet, agent } = await aWeekIn(world);
  for (const line of [
    'compare|ops',
    'trace|Payroll runs',
    'check',
    'fit|ops|TOOLS.md',
    'pushed',
    'memory|ops',
    'constraint list',
    'preflight|--command|dropdb shop',
    'search|payroll',
    'briefing|ops|Payroll',
    'decisions',
    'ledger verify',
    'replay|ops',
    'status',
    'task list',
    'evals list',
    'secrets',
    'doctor',
    'history',
    'history|agents/ops/MEMORY.md|--lines',
    'watch|--once',
    'rollback|ops|--to|1|--dry-run',
    'task answer|Clear the old exports|Yes',
    'task clear',
    'task done|Clear the old exports',
    'task reopen|Clear the old exports',
    'evals remove|Knows the pay day',
    'constraint remove|Keep the live orders',
    'unpin|ops|MEMORY.md|Payroll runs',
    'key export|../fleet.key',
    'key import|../fleet.key',
    'remove|mail',
  ])
    await fleet(...line.split('|'));
  await fleet(
    'restore',
    'agents/ops/MEMORY.md',
    '--to',
    (await fleet('history', 'agents/ops/MEMORY.md')).versions.at(-1).id,
  );
  await agent('heartbeat');
  await home('clone', world.path('remote.git'), 'second');
  printed.push(['any failure', JSON.parse((await world.run(['status', '--json'])).stdout)]);

  const routes = (await Promise.all([...LOADERS.values()].map((load) => load()))).flatMap((each) =>
    Object.entries(each),
  );
  const offered = new Set([
    ...(await offeredCommands()).flatMap(({ name, flags }) => withParts('command', name, flags)),
    ...printed.flatMap(([name, result]) => withParts('json', name, fieldsOf(result)).slice(1)),
    ...routes.flatMap(([name, { input }]) => withParts('route', `/api/${name}`, Object.keys(input.shape ?? {}))),
    ...Object.entries(TOOLS).flatMap(([name, { input }]) => withParts('tool', name, Object.keys(input.shape))),
  ]);
  const released = fs.readFileSync(RELEASED, 'utf8').split('\n');
  expect(released.filter((line) => line && !offered.has(line))).toEqual([]);
  if (process.env.STEWARD_FREEZE) fs.writeFileSync(RELEASED, `${[...offered].toSorted().join('\n')}\n`);
  else
    expect(
      [...offered].filter((line) => !line.startsWith('json') && !released.includes(line)),
      'Not yet in offered.txt',
    ).toEqual([]);
}, 300_000);
