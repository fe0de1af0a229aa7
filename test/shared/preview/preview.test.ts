import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readTree } from '../../support/sandbox.ts';
import { World } from '../../support/world.ts';

const [OLD, NEW] = ['openclaw@2026.3.22', 'openclaw@2026.9.6'];

function workspace(files) {
  const world = new World();
  world.write(
    Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name.startsWith('/') ? name : `home/ws/${name}`, text]),
    ),
  );
  const preview = async (options = {}) => {
    const boot = await world.call('boot.preview', { folder: world.path('home/ws'), ...options });
    return { ...boot, file: (name) => boot.files.find((file) => file.name === name) };
  };
  return { world, preview };
}

test('each file has a load status and a reason, and nothing is written', async () => {
  const { world, preview } = workspace({
    'AGENTS.md': 'a'.repeat(20_000),
    'SOUL.md': 's'.repeat(20_000),
    'IDENTITY.md': 'i'.repeat(40_000),
    'USER.md': 'u',
    'TOOLS.md': 't',
    'memory.md': 'm',
    'rules/safety.md': 'r',
    'memory/2026-01-01.md': 'l',
  });
  const before = readTree(world.root);
  const boot = await preview({ runtime: NEW });

  expect(boot.files.map(({ name, status, reason }) => [name, status, reason])).toEqual([
    ['AGENTS.md', 'whole', 'Within the limit of 20,000 characters'],
    ['SOUL.md', 'whole', 'Within the limit of 20,000 characters'],
    ['IDENTITY.md', 'cut', 'Over the limit of 20,000 characters'],
    ['USER.md', 'dropped', 'Earlier files used up the total budget of 60,000'],
    ['MEMORY.md', 'missing', 'No such file'],
    ['TOOLS.md', 'not-loaded', 'OpenClaw stopped loading this file in version 2026.8.1'],
    ['memory.md', 'not-loaded', 'The name must be spelled MEMORY.md'],
    ['memory/2026-01-01.md', 'not-loaded', 'Read on demand, never at boot'],
    ['rules/safety.md', 'not-loaded', 'No file in this folder is read at boot'],
  ]);
  expect(boot.file('IDENTITY.md').survival).toBeCloseTo(0.497, 3);
  expect(boot.assumptions).toContain('No config was given, so default limits are assumed');
  expect(readTree(world.root)).toEqual(before);
});

test('a version that was not recorded gets the nearest rules, and says so', async () => {
  const boot = await workspace({ 'TOOLS.md': 't', 'SOUL.md': 's' }).preview({ runtime: 'openclaw@2026.4.2' });
  expect(boot.file('TOOLS.md').status).toBe('whole');
  expect(boot.assumptions.join()).toMatch(/2026\.4\.2 was not recorded.*2026\.3\.22/);
});

test('a heartbeat hides BOOTSTRAP.md on the new release, but the file still uses up budget', async () => {
  const { preview } = workspace({ 'BOOTSTRAP.md': 'Set up.', 'AGENTS.md': 'a' });
  expect((await preview({ runtime: NEW })).file('BOOTSTRAP.md').injected).toBe('Set up.');
  expect((await preview({ runtime: NEW, session: 'heartbeat' })).file('BOOTSTRAP.md')).toMatchObject({
    injected: null,
    budgetUsed: 7,
  });
});

test('after a compaction the old release repeats two sections, and the new one only those that are set', async () => {
  const agents =
    '# A\n\n## red lines\n\nNever.\n\n```\n## Not a heading\n```\n\n### Finer\n\nStill.\n\n## Other\n\nNo.\n';
  const { world, preview } = workspace({ 'AGENTS.md': agents });
  const refresh = async (runtime) =>
    (await preview({ runtime, session: 'after-compaction' })).prompt.split('[Post-compaction context refresh]')[1];

  expect(await refresh(OLD)).toContain(
    'Critical rules from AGENTS.md:\n\n## red lines\n\nNever.\n\n```\n## Not a heading\n```\n\n### Finer\n\nStill.\n',
  );
  expect(await refresh(NEW)).toBeUndefined();
  world.write({
    'home/openclaw.json':
      '{agents: {defaults: {compaction: {postCompactionSections: ["Other"]}, contextLimits: {postCompactionMaxChars: 9}}}}',
  });
  expect(await refresh(NEW)).toContain('(Other):\n\n## Other\n\n...[truncated]...');
});

test('links and oversized files are refused as each release refuses them', async () => {
  const { world, preview } = workspace({
    'real.md': 'Inside.',
    '/outside.md': 'Outside.',
    'AGENTS.md': 'x'.repeat(2_097_153),
  });
  fs.symlinkSync('real.md', world.path('home/ws/SOUL.md'));
  fs.symlinkSync(world.path('outside.md'), world.path('home/ws/IDENTITY.md'));
  const injected = async (runtime) =>
    (await preview({ runtime, at: '/w' })).files
      .filter((file) => /^(AGENTS|SOUL|IDENTITY)/.test(file.name))
      .map((file) => file.injected);

  expect(await injected(OLD)).toEqual([
    '[MISSING] Expected at: /w/AGENTS.md',
    'Inside.',
    '[MISSING] Expected at: /w/IDENTITY.md',
  ]);
  expect(await injected(NEW)).toEqual([
    '[UNREADABLE: File exceeds 2097152 bytes]',
    ...Array(2).fill('[UNREADABLE: symlink path component not allowed]'),
  ]);
});

describe('the config', () => {
  const limitOf = async (preview, options = {}) => (await preview(options)).file('SOUL.md').limit;

  test('is found beside the workspace, as JSON5 with a BOM and includes, and names the version', async () => {
    const { preview } = workspace({
      'SOUL.md': 's',
      '/home/openclaw.json':
        '\ufeff// mine\r\n{meta: {lastTouchedVersion: "2026.3.13"}, agents: {$include: "./more/agents.json5"},}',
      '/home/more/agents.json5': '{defaults: {bootstrapMaxChars: 900}}',
    });
    expect(await limitOf(preview)).toBe(900);
    expect((await preview()).version).toBe('2026.3.13');
  });

  test('in the home folder counts only if it names the workspace', async () => {
    const { world, preview } = workspace({ 'SOUL.md': 's' });
    const config = (folder) =>
      JSON.stringify({
        agents: { entries: { main: { bootstrapMaxChars: 5 }, ops: { workspace: folder, bootstrapMaxChars: 700 } } },
      });
    world.write({ 'laptop/.openclaw/openclaw.json': config('/elsewhere') });
    expect(await limitOf(preview)).toBe(20_000);
    world.write({ 'laptop/.openclaw/openclaw.json': config('~/../home/ws') });
    expect(await limitOf(preview)).toBe(700);
    expect(await limitOf(preview, { runtime: OLD })).toBe(20_000);
  });

  test('with a limit of the wrong type falls back, and says so', async () => {
    const { preview } = workspace({
      'SOUL.md': 's',
      '/home/openclaw.json': '{agents: {defaults: {bootstrapMaxChars: "900"}}}',
    });
    expect(await limitOf(preview)).toBe(20_000);
    expect((await preview()).assumptions.join()).toContain('bootstrapMaxChars in the config is "900"');
  });

  test.each([
    ['{\n  agents: {\n  oops\n}', /does not parse: .* line 4/],
    ['[1]', /is not a JSON object/],
    ['{$include: "openclaw.json"}', /includes itself/],
    ['{$include: "gone.json"}', /gone\.json does not exist/],
    [Buffer.from('{}', 'utf16le'), /not saved as UTF-8/],
  ])('%j is refused with its cause', async (config, cause) => {
    await expect(workspace({ 'SOUL.md': 's', '/home/openclaw.json': config }).preview()).rejects.toThrow(cause);
  });
});
