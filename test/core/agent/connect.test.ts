import { execSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import JSON5 from 'json5';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { JsonText } from '../../../shared/runtimes/common/connect/json-text.ts';
import { SEEDED } from '../../support/arbitraries.ts';
import { bash, HookedWorld } from '../../support/hooked.ts';
import { readTree, writeTree } from '../../support/sandbox.ts';
import { FILES } from '../../support/world.ts';

const THEIRS = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] }';
const homeOf = (world) =>
  Object.fromEntries(
    Object.entries(readTree(world.path('server'))).filter(([name]) => !/^state\/(?:workspaces|compiled)/.test(name)),
  );
const isKeptIn = (text, before) =>
  before.split('').reduce((at, character) => (at < 0 ? at : text.indexOf(character, at) + 1 || -1), 0) >= 0;

test.each<[string, object]>([
  ['claude-code', {}],
  ['claude-code', { '.claude/settings.json': '{}' }],
  [
    'claude-code',
    { '.claude/settings.json': `{\r\n\t"model": "opus",\r\n\t"hooks": {\r\n\t\t"PreToolUse": [${THEIRS}]\r\n\t}\r\n}` },
  ],
  [
    'gemini-cli',
    { '.gemini/settings.json': '{\n  // Mine.\n  "hooks": {},\n  "ui": { "theme": "x" } /* last */\n}\n' },
  ],
  ['codex', {}],
  [
    'codex',
    {
      '.codex/config.toml':
        '# Mine.\nmodel = "x"\n\n[hooks.state."other:pre_tool_use:0:0"]\ntrusted_hash = "sha256:1"\n',
      '.codex/hooks.json': `{"hooks":{"PreToolUse":[${THEIRS}]}}`,
    },
  ],
  ['hermes', {}],
  ['hermes', { '.hermes/config.yaml': 'model:   "x"  # Mine.\nhooks: {}\ntoolsets:\n- a\n' }],
  [
    'hermes',
    {
      '.hermes/config.yaml':
        '# Mine.\r\nhooks:\r\n  pre_tool_call:\r\n    - command: lint # theirs\r\n\r\n# Next.\r\nmodel: x\r\n',
    },
  ],
  ['openclaw', {}],
  [
    'openclaw',
    {
      '.openclaw/openclaw.json':
        "\ufeff// Mine.\n{\n  agents: { defaults: {} },\n  plugins: {\n    allow: ['slack'], // just this\n    entries: { slack: { enabled: true, }, },\n  },\n}\n",
    },
  ],
])(
  '%s with %j: connect keeps every byte and is safe to repeat, and disconnect restores the original',
  async (runtime, home) => {
    const world = await new HookedWorld().begin(runtime, home);
    const before = homeOf(world);
    expect((await world.connect({ dryRun: true })).files.length).toBeGreaterThan(0);
    expect(homeOf(world)).toEqual(before);

    expect((await world.connect()).hookProblem).toBeUndefined();
    const connected = homeOf(world);
    for (const name of Object.keys(home))
      expect(isKeptIn(connected[name], before[name].replace('hooks: {}', 'hooks:'))).toBe(true);
    expect((await world.connect()).files).toEqual([]);
    expect((await world.seen()).hook).toBe('never-fired');

    await world.disconnect();
    expect(homeOf(world)).toEqual(before);
    expect((await world.disconnect()).files).toEqual([]);
    expect((await world.seen()).hook).toBe('not-connected');
  },
);

test('the line in the config runs in a shell with no environment, whatever the folder is called', async () => {
  const world = await new HookedWorld().begin('hermes');
  const odd = `it's a "$(touch pwned)" folder`;
  fs.renameSync(world.path('ws'), world.path(odd));
  await world.join('ops', odd);
  await world.call('connect.add', { workspace: world.path(odd) }, 'server');
  const [{ command }] = parseYaml(world.read('server/.hermes/config.yaml')).hooks.pre_tool_call;
  const input = JSON.stringify(bash('dropdb -h orders-live shop'));
  expect(JSON.parse(execSync(command, { input, env: {}, cwd: world.root, encoding: 'utf8' }))).toMatchObject({
    action: 'block',
  });
  expect(fs.existsSync(world.path('pwned'))).toBe(false);
});

test.each<[string, string, string | RegExp, string, string]>([
  ['claude-code', '.claude/settings.json', '{', '{"disableAllHooks":true,', 'disabled'],
  ['claude-code', '.claude/settings.json', '"hooks": [', '"matcher": "Edit", "hooks": [', 'broken'],
  ['gemini-cli', '.gemini/settings.json', '{', '{"hooksConfig":{"enabled":false},', 'disabled'],
  ['codex', '.codex/config.toml', /sha256:..../, 'sha256:', 'untrusted'],
  ['codex', '.codex/hooks.json', '[', `[${THEIRS},`, 'untrusted'],
  ['codex', '.codex/config.toml', 'trusted_hash', 'enabled = false\ntrusted_hash', 'disabled'],
  ['hermes', '.hermes/shell-hooks-allowlist.json', 'pre_tool_call', 'other', 'untrusted'],
  ['openclaw', '.openclaw/openclaw.json', '{', '{"agents":{"defaults":{"workspace":"/moved"}},', 'broken'],
  ['openclaw', '.openclaw/openclaw.json', '"load"', '"allow": ["slack"], "load"', 'untrusted'],
  ['openclaw', '.openclaw/openclaw.json', '"load"', '"enabled": false, "load"', 'disabled'],
])('%s shows as not enforced once %s has %s replaced by %s', async (runtime, file, from, to, state) => {
  const world = await new HookedWorld().begin(runtime);
  await world.connect();
  world.hook(runtime, bash('ls'));
  expect(await world.seen()).toMatchObject({ hook: 'enforcing', alerts: '' });

  world.edit(`server/${file}`, (text) => text.replace(from, to));
  const { findings } = await world.call('doctor.examine', { folder: world.path('ws') }, 'server');
  expect(findings).toContainEqual(expect.objectContaining({ check: 'Constraints', verdict: 'fault' }));
  const { hook, alerts } = await world.seen();
  expect([hook, alerts]).toEqual([state, expect.stringContaining('4 constraints are not enforced')]);
  // If the suggested fix is to connect again, that must work.
  expect((await world.connect()).hookProblem === undefined).toBe(alerts.includes('agent connect'));
});

test('disconnect removes keys added to Codex’s trust table, and does not leave them in another table', async () => {
  const before = '[mcp_servers.a]\ncommand = "a"\n';
  const world = await new HookedWorld().begin('codex', { '.codex/config.toml': before });
  await world.connect();
  world.edit(
    'server/.codex/config.toml',
    (text) => `${text.replace('trusted_hash', '# Off.\nenabled = false\ntrusted_hash')}\n# Next.\n[b]\n`,
  );
  await world.disconnect();
  expect(world.read('server/.codex/config.toml')).toBe(`${before}\n# Next.\n[b]\n`);
});

test('a later Codex hook keeps its position, so it stays trusted', async () => {
  const world = await new HookedWorld().begin('codex');
  await world.connect();
  world.edit(
    'server/.codex/hooks.json',
    (text) => new JsonText(text).with(['hooks', 'PreToolUse', 1], JSON.parse(THEIRS)).text,
  );
  await world.disconnect();
  expect(JSON.parse(world.read('server/.codex/hooks.json')).hooks.PreToolUse).toEqual([
    { hooks: [] },
    JSON.parse(THEIRS),
  ]);
});

test('two agents of one OpenClaw share its plugin until the last one disconnects', async () => {
  const world = await new HookedWorld().begin('openclaw');
  await world.fleet('fleet.addAgent', { name: 'mail', from: writeTree(world.path('ws2'), FILES) });
  await world.deploy();
  await world.join('mail', 'ws2');
  const other = (name) => world.call(name, { workspace: world.path('ws2') }, 'server');
  await world.connect();
  await other('connect.add');
  await world.disconnect();
  expect(JSON.parse(world.read('server/.openclaw/openclaw.json')).plugins.entries.steward.config.workspaces).toEqual([
    world.path('ws2'),
  ]);
  await other('connect.remove');
  expect(homeOf(world)).toEqual({});
});

test('a linked config stays a link and keeps its mode, and its secret is not shown', async () => {
  const key = `sk-ant-api03-${'aB3x'.repeat(23)}AA`;
  const world = await new HookedWorld().begin('claude-code', { 'dotfiles/claude.json': `{"env":{"KEY":"${key}"}}` });
  fs.chmodSync(world.path('server/dotfiles/claude.json'), 0o600);
  fs.symlinkSync('../dotfiles/claude.json', world.path('server/.claude/settings.json'));
  const { code, stdout } = await world.run(['agent', 'connect'], { computer: 'server', cwd: 'ws' });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/\+ .*hook claude-code[^]*is now connected/)]);
  expect(stdout).not.toContain(key);
  expect(fs.lstatSync(world.path('server/.claude/settings.json')).isSymbolicLink()).toBe(true);
  expect(fs.statSync(world.path('server/dotfiles/claude.json')).mode & 0o777).toBe(0o600);
});

test.each([
  ['claude-code', '.claude/settings.json', '{\n"a": hunter2\n', 'has a syntax error on line 2'],
  ['claude-code', '.claude/settings.json', '{"hooks": []}', '"hooks" is not an object'],
  ['codex', '.codex/config.toml', 'hooks = { a = 1 }\n', 'inline table'],
  ['hermes', '.hermes/config.yaml', 'a: 1\n b: [hunter2\n', 'has a syntax error on line'],
])('%s with a %s of %j is refused, and nothing is written', async (runtime, file, text, cause) => {
  const world = await new HookedWorld().begin(runtime);
  world.write({ [`server/${file}`]: text });
  const before = homeOf(world);
  await expect(world.connect()).rejects.toThrow(cause);
  await expect(world.connect()).rejects.not.toThrow('hunter2');
  expect(homeOf(world)).toEqual(before);
});

test('an edit other than the one that was shown is refused', async () => {
  const world = await new HookedWorld().begin('claude-code');
  const { id } = await world.connect({ dryRun: true });
  world.write({ 'server/.claude/settings.json': '{"model":"x"}' });
  await expect(world.connect({ shown: id })).rejects.toThrow('has changed since');
});

test('adding to any JSON and removing the addition restores the original text', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', ' /* , */ ', ' // }\n');
  fc.assert(
    fc.property(
      fc.array(fc.tuple(gap, gap, gap), { minLength: 1, maxLength: 3 }),
      fc.constantFrom('', ','),
      gap,
      (members, comma, last) => {
        const text = `{${members.map(([a, b, c], at) => `${a}k${at}:${b}${at}${c}`).join(',')}${comma}${last}}`;
        const added = new JsonText(text).with(['new', 0], { a: '“\n' });
        expect(JSON5.parse(added.text)).toEqual({ ...JSON5.parse(text), new: [{ a: '“\n' }] });
        expect(added.without(['new']).text).toBe(text);
        expect(Object.keys(JSON5.parse(added.without(['k0']).text))).toEqual(
          Object.keys(JSON5.parse(added.text)).slice(1),
        );
      },
    ),
    { ...SEEDED, numRuns: 2_000 },
  );
});
