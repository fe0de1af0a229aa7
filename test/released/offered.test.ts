// Scripts keep working. offered.txt lists everything that a release has promised them, and no line may be removed from it.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { MCP_TOOLS } from '../../core/api/mcp/tools.ts';
import { CONFIG_KEYS } from '../cli/config-keys.ts';
import { Bench } from '../core/host/bench.ts';
import { HookedWorld } from '../support/hooked.ts';
import { offeredCommands } from '../support/offered.ts';
import { noise } from '../support/secrets.ts';
import { aWeekIn } from './week.ts';

const RELEASED = new URL('offered.txt', import.meta.url);

/** In json.md, each heading is a command, and the first column of its table names the fields. */
const DOCUMENTED_FIELDS = fs
  .readFileSync(new URL('../../docs/reference/json.md', import.meta.url), 'utf8')
  .split(/^## /m)
  .slice(1)
  .flatMap((section) => {
    const name = section.split('\n', 1)[0].replace('Errors', 'any failure');
    const cells = section.match(/^\| `[^|]+/gm).join();
    return cells.match(/[a-z][\w.[\]]*/g).map((field) => `json ${name}: ${field}`);
  });

/** Names each field as json.md does, such as `agents[].name`. */
function listFields(value, parent = '') {
  if (Array.isArray(value)) return value.flatMap((item) => listFields(item, `${parent}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const field = parent ? `${parent}.${key}` : key;
    return [field, ...listFields(child, field)];
  });
}

const withParts = (kind, name, parts) => [`${kind} ${name}`, ...parts.map((part) => `${kind} ${name}: ${part}`)];

test('every released command, flag, JSON field, MCP tool and key of steward.yaml is still offered', async () => {
  const offered = new Set([
    ...(await offeredCommands()).flatMap(({ name, flags }) => withParts('command', name, flags)),
    ...DOCUMENTED_FIELDS,
    ...Object.entries(MCP_TOOLS).flatMap(([name, { input }]) => withParts('tool', name, Object.keys(input.shape))),
    ...[...CONFIG_KEYS.keys()].map((key) => `yaml ${String(key)}`),
  ]);
  const released = fs.readFileSync(RELEASED, 'utf8').split('\n');
  expect(released.filter((line) => line && !offered.has(line))).toEqual([]);
  if (process.env.STEWARD_FREEZE) fs.writeFileSync(RELEASED, `${[...offered].toSorted().join('\n')}\n`);
  else
    expect(
      [...offered].filter((line) => !released.includes(line)),
      'Not yet in offered.txt',
    ).toEqual([]);
});

test('the commands print every field that json.md documents', async () => {
  const world = new HookedWorld();
  const { printed, home, fleet, agent } = await aWeekIn(world);
  for (const line of [
    'compare|ops',
    'trace|Payroll runs',
    'deploy|--dry-run',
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
    'why|ops|e|--limit|1',
    'why|ops|Invoices',
    'why|ops|Miso',
    'why|ops|Rent is due',
    'why|ops|command: dropdb',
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
  await fleet('rule add', 'ops', 'MEMORY.md', 'Facts');
  await fleet('rule list');
  await agent('heartbeat');
  await home('clone', world.path('remote.git'), 'second');
  printed.push(['any failure', JSON.parse((await world.run(['status', '--json'])).stdout)]);

  const bench = new Bench({ sends: 'One.\nThree.\nFour.\n' });
  printed.push(['verify', JSON.parse((await bench.verify(['--json'])).stdout)]);

  // Some fields appear only when something is wrong.
  fs.appendFileSync(world.path('ws/MEMORY.md'), `- Pushed with ghp_${noise('a', 36)}\n`);
  await agent('agent sync');
  await fleet('pull');
  await fleet('secrets');
  await fleet('pin', 'ops', 'TOOLS.md', 'It does job 45 well');
  printed.push(['check', JSON.parse((await world.run(['check', '--json'], { cwd: 'fleet' })).stdout)]);

  const found = new Set(
    printed.flatMap(([name, result]) => listFields(result).map((field) => `json ${name}: ${field}`)),
  );
  expect(DOCUMENTED_FIELDS.filter((line) => !found.has(line))).toEqual([]);
}, 300_000);
