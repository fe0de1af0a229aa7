import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { loadStatuses, machine, texts } from '../../support/coding-machine.ts';

const CONFIG = '.codex/config.toml';
const SUMMARY = '.codex/memories/memory_summary.md';
const trust = (level, folder = '<workspace>') => `[projects."${folder}"]\ntrust_level = "${level}"\n`;
const codex = (layout) => machine('codex', layout);

test('each file has a load status and a reason', async () => {
  const boot = await codex({
    cwd: 'a/b/c',
    workspace: {
      'AGENTS.md': 'r'.repeat(32_760),
      'a/AGENTS.override.md': '\n',
      'a/AGENTS.md': 'hidden',
      'a/b/AGENTS.md': '1234567é and more',
      'a/b/c/AGENTS.md': 'last',
      'other/AGENTS.md': 'aside',
    },
    home: { '.codex/AGENTS.override.md': ' mine\n', '.codex/AGENTS.md': 'global', [SUMMARY]: 'summary' },
  }).preview();

  expect(loadStatuses(boot)).toEqual({
    '@home/AGENTS.override.md': 'whole: Loaded whole, and not counted against the project’s budget',
    'AGENTS.md': 'whole: Loaded whole',
    'a/b/AGENTS.md':
      'cut: Cut after byte 8, at the end of the 32,768 bytes that project files share. The model gets no warning',
    '@memory/memory_summary.md': 'not-loaded: Memories are off: see features.memories in Codex’s config',
    '@home/AGENTS.md': 'not-loaded: Hidden by @home/AGENTS.override.md',
    'a/AGENTS.override.md': 'not-loaded: It is blank',
    'a/b/c/AGENTS.md': 'dropped: Files nearer the root used up the 32,768 bytes that project files share',
    'a/AGENTS.md': 'not-loaded: Hidden by a/AGENTS.override.md, although that file is blank. Delete that file',
    'other/AGENTS.md': 'not-loaded: Not in a folder between the project’s root and where Codex starts',
  });
  expect(boot.file('a/b/AGENTS.md')).toMatchObject({
    injected: '1234567\ufffd',
    kept: [{ from: 0, to: 7 }],
    sourceSize: 18,
    budgetUsed: 8,
    spentBefore: 32_760,
    limit: 8,
  });
  expect(boot.budget).toEqual({ spent: 32_768, total: 32_768 });
});

test('ranges are in the decoded text, and the budget in bytes on disk', async () => {
  const boot = await codex({
    workspace: { 'AGENTS.md': { base64: Buffer.from([0xf0, 0x9f, 0x98, 0x61, 0x62, 0x63]).toString('base64') } },
    home: { [CONFIG]: 'project_doc_max_bytes = 5' },
  }).preview();
  expect(boot.file('AGENTS.md')).toMatchObject({
    injected: '\ufffdab',
    kept: [{ from: 0, to: 3 }],
    length: 4,
    sourceSize: 6,
  });
});

test('the summary keeps whole characters at both ends, and what Rust trims does not count as cut', async () => {
  const summary = ` a${'😀'.repeat(2500)}bc\n`;
  const boot = await codex({
    home: { [CONFIG]: 'features.memories = true', [SUMMARY]: summary, '.codex/AGENTS.md': '\u0085text' },
  }).preview();
  const file = boot.file('@memory/memory_summary.md');
  expect(texts(summary, file.kept)).toEqual([`a${'😀'.repeat(1249)}`, `${'😀'.repeat(1249)}bc`]);
  expect(file).toMatchObject({ status: 'cut', markers: ['…1 tokens truncated…'], limit: 10_000 });
  expect(boot.file('@home/AGENTS.md')).toMatchObject({
    status: 'whole',
    injected: 'text',
    removed: [{ from: 0, to: 1 }],
  });
});

test('a file that is linked into a second folder loads twice, under two names', async () => {
  const { world, preview } = codex({ cwd: 'a', workspace: { 'AGENTS.md': 'once' } });
  fs.symlinkSync('../AGENTS.md', world.path('workspace/a/AGENTS.md'));
  const boot = await preview();
  expect(boot.files.map(({ name, injected }) => [name, injected])).toEqual([
    ['AGENTS.md', 'once'],
    ['a/AGENTS.md', 'once'],
  ]);
});

test('a possible link loop is listed as an assumption', async () => {
  const { world, preview } = codex({});
  fs.symlinkSync('AGENTS.override.md', world.path('workspace/AGENTS.override.md'));
  expect((await preview()).assumptions.join()).toContain('If one is a loop, Codex loads no project file at all');
});

test('one unreadable project file stops all of them from loading, unless the budget ends before it', () => {
  const bootWith = (totalLimit) =>
    getProfile('codex').boot(
      {
        at: '/w',
        files: { 'AGENTS.md': 'root', 'a/AGENTS.md': null },
        skipReasons: {},
        settings: { totalLimit },
        today: '2026-01-01',
        layout: {
          cwd: '/w/a',
          userHome: '/h',
          roots: {},
          seen: { '/w/.git': { kind: 'folder' }, '/w/a/AGENTS.md': { kind: 'file', bytes: 3, unreadable: true } },
        },
      },
      'main',
    );
  expect(bootWith(5).prompt).toBe('');
  expect(loadStatuses(bootWith(5))['AGENTS.md']).toContain('a/AGENTS.md cannot be read');
  expect(bootWith(4).prompt).toContain('root');
});

describe('trust', () => {
  const workspace = { 'AGENTS.md': 'root text', [CONFIG]: 'project_doc_max_bytes = 4' };

  test.each([
    ['no entry', '', 'root text'],
    ['a trusted checkout', trust('trusted'), 'root'],
    ['an untrusted checkout', trust('untrusted'), null],
    ['an untrusted start in a trusted checkout', trust('trusted') + trust('untrusted', '<workspace>/a'), null],
    ['a trusted start in an untrusted checkout', trust('untrusted') + trust('trusted', '<workspace>/a'), 'root text'],
    ['a key with a final slash', trust('untrusted', '<workspace>/'), 'root text'],
  ])('with %s', async (_, config, injected) => {
    const boot = await codex({ cwd: 'a', workspace, home: { [CONFIG]: config } }).preview();
    expect(boot.file('AGENTS.md').injected).toBe(injected);
  });

  test('a worktree uses the trust setting of its main checkout', async () => {
    const boot = await codex({
      git: 'main',
      cwd: 'tree',
      workspace: { 'tree/AGENTS.md': 'text', 'tree/.git': 'gitdir: <workspace>/main/.git/worktrees/tree\n' },
      home: { [CONFIG]: trust('untrusted', '<workspace>/main') },
    }).preview();
    expect(loadStatuses(boot)['tree/AGENTS.md']).toBe('not-loaded: The project is marked untrusted in Codex’s config');
  });

  test('a broken project config does no harm until it is trusted', async () => {
    const layout = { workspace: { [CONFIG]: '= =' } };
    expect((await codex(layout).preview()).assumptions.join()).toContain('until the project is trusted');
    await expect(codex({ ...layout, home: { [CONFIG]: trust('trusted') } }).preview()).rejects.toThrow(
      'does not parse',
    );
  });
});

describe('the config', () => {
  test.each([
    ['project_doc_max_bytes = 5.0', 'project_doc_max_bytes to something other than a whole number'],
    ['project_doc_max_bytes = -1', 'project_doc_max_bytes to something other than a whole number'],
    ['project_root_markers = "hunter2"', 'project_root_markers to something other than a list'],
    ['features.memories = "hunter2"', 'features.memories to something other than true or false'],
    [trust('hunter2'), 'a trust_level to something other than'],
    ['profile = "hunter2"', 'only as --profile'],
    ['\nkey = hunter2', 'does not parse as TOML on line 2'],
  ])('%j is refused, and not quoted', (config, cause) => {
    const detected = codex({ home: { [CONFIG]: config } }).detectConfig();
    expect(detected.problem?.message).toContain(cause);
    expect(detected.roots).toHaveProperty('@memory');
    expect(JSON.stringify(detected)).not.toContain('hunter2');
  });

  test('only boot settings are reported', () => {
    const config = `developer_instructions = "hunter2"
      project_doc_max_bytes = 9223372036854775807
      project_doc_fallback_filenames = [" SOUL.md ", "", "docs/x.md"]
      features.memories = true
      memories.version = "v2"`;
    const detected = codex({ home: { [CONFIG]: config } }).detectConfig();
    expect(detected.settings).toEqual({
      totalLimit: Number.MAX_SAFE_INTEGER,
      codex: { fallbackNames: ['SOUL.md'], untrusted: false, memories: true },
    });
    expect(detected.roots?.['@memory']).toMatch(/\.codex\/memories_v2$/);
    expect(JSON.stringify(detected)).not.toContain('hunter2');
  });

  test('CODEX_HOME moves both roots, and must exist', () => {
    const { world, detectConfig } = codex({ home: { 'moved/AGENTS.md': 'text' } });
    const home = world.path('home/moved');
    expect(detectConfig({ CODEX_HOME: home })).toEqual({
      roots: { '@home': home, '@memory': `${home}/memories` },
      assumptions: [],
    });
    expect(detectConfig({ CODEX_HOME: `${home}/gone` }).problem?.message).toContain('not a folder');
  });
});
