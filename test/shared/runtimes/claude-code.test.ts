import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createHost } from '../../../core/host/boot/host.ts';
import type { LocalSystem } from '../../../core/platform/context.ts';
import { assertDefined } from '../../../shared/base/errors.ts';
import { getClaudeProjectSlug } from '../../../shared/runtimes/claude-code/project.ts';
import { claudeCode } from '../../../shared/runtimes/claude-code/runtime.ts';
import { findBootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { setUpRecording, testRecordings } from '../../support/recordings.ts';
import { writeTree } from '../../support/sandbox.ts';

const projectKey = ({ cwd, gitRoot }) => getClaudeProjectSlug(gitRoot ?? cwd);
testRecordings('claude-code', projectKey);

const profile = claudeCode.profile(undefined);
const MEMORY = '@memory/MEMORY.md';
const HOME_MEMORY = '.claude/projects/__PROJECT__/memory/MEMORY.md';
const SETTINGS = '.claude/settings.json';

const bootOf = (files, settings = {}) =>
  profile.boot(
    { files, skipReasons: {}, at: '/work/app', settings: { claudeCode: settings }, today: '2026-01-01' },
    'main',
  );
const fileOf = (name, text) => assertDefined(findBootFile(bootOf({ [name]: text }), name));
const slices = (text, ranges) => ranges.map(({ from, to }) => text.slice(from, to));
const sent = (boot) => boot.files.filter((file) => file.injected !== null).map((file) => file.name);

function machine(workspace, home = {}, more = {}) {
  const laid = setUpRecording({ runtime: 'claude-code', workspace, home, ...more }, projectKey);
  const detectConfig = (env = {}, options = {}) =>
    profile.detectConfig({
      ...createHost({ userHome: laid.world.path('home') } as LocalSystem, laid.world.path('workspace'), options),
      env,
    });
  return { ...laid, detectConfig };
}

describe('reasons', () => {
  const hops = Object.fromEntries([1, 2, 3, 4, 5].map((hop) => [`${hop}.md`, `@${hop + 1}.md`]));
  test.each([
    ['5.md', { 'CLAUDE.md': '@1.md', ...hops }, 'Imported by 4.md, but imports are followed only 4 levels deep'],
    ['/work/up.md', { 'CLAUDE.md': '@../up.md', '/work/up.md': 'x' }, 'approve external imports'],
    ['a.mdx', { 'CLAUDE.md': '@a.mdx', 'a.mdx': 'x' }, '“.mdx” are not loaded'],
    ['AGENTS.md', { 'CLAUDE.local.md': 'x', 'AGENTS.md': 'y' }, 'Hidden by CLAUDE.local.md'],
    ['.claude/rules/a.md', { '.claude/rules/a.md': '---\npaths: [src/**]\n---\nx' }, 'reads src/**'],
    ['CLAUDE.md', { 'CLAUDE.md': '<!-- x -->' }, 'only front matter or comments'],
    ['sub/CLAUDE.md', { 'sub/CLAUDE.md': 'x' }, 'when the agent reads a file there'],
    ['@memory/topic.md', { '@memory/topic.md': 'x' }, 'A topic file'],
  ])('%s does not load', (name, files, reason) => {
    expect(findBootFile(bootOf(files), name)).toMatchObject({
      status: 'not-loaded',
      reason: expect.stringContaining(reason),
    });
  });

  test('a file that is excluded one way and loaded another way is listed once', () => {
    const boot = bootOf({ 'CLAUDE.md': '@1.md @5.md', ...hops });
    expect(boot.files.filter((file) => file.name === '5.md')).toMatchObject([{ reason: 'Imported by CLAUDE.md' }]);
  });

  test('one byte over 4 MB drops the file, and AGENTS.md loads instead', () => {
    const text = 'x'.repeat(4 * 1024 * 1024);
    expect(sent(bootOf({ 'CLAUDE.md': text, 'AGENTS.md': 'y' }))).toEqual(['CLAUDE.md']);
    const boot = bootOf({ 'CLAUDE.md': `${text}x`, 'AGENTS.md': 'y' });
    expect(sent(boot)).toEqual(['AGENTS.md']);
    expect(findBootFile(boot, 'CLAUDE.md')?.status).toBe('dropped');
  });

  test('MEMORY.md says which limit cut it', () => {
    expect(fileOf(MEMORY, 'a\n'.repeat(200))).toMatchObject({ status: 'whole', limit: 25_000 });
    expect(fileOf(MEMORY, 'a\n'.repeat(203)).reason).toBe('Over the limit of 200 lines: it loses its last 3 lines');
    expect(fileOf(MEMORY, 'a'.repeat(25_000)).status).toBe('whole');
    expect(fileOf(MEMORY, `${'a'.repeat(25_000)}\nb`).reason).toBe(
      'Over the limit of 25,000 characters: it loses its last line',
    );
  });

  test('MEMORY.md is not cut where CLAUDE.md imports it', () => {
    const boot = bootOf({ '@home/CLAUDE.md': '@projects/-work-app/memory/MEMORY.md', [MEMORY]: 'a\n'.repeat(300) });
    expect(boot.files.filter((file) => file.name === MEMORY)).toMatchObject([{ status: 'whole', markers: [] }]);
  });
});

describe('ranges', () => {
  test('a quote in MEMORY.md loses its quote markers', () => {
    const text = 'a\n> > b';
    expect(slices(text, fileOf(MEMORY, text).removed)).toEqual(['> > ']);
  });

  test('front matter and comments are removed, not cut, whatever the line endings', () => {
    const text = '\ufeff---\r\na: b\r\n---\r\none\r\n<!-- c -->\r\n\r\n<!-- d --> two\r\n';
    const file = fileOf('CLAUDE.md', text);
    expect(file).toMatchObject({ status: 'whole', survival: 1, injected: 'one\n two' });
    expect(slices(text, file.removed)).toEqual(['\ufeff---\r\na: b\r\n---\r\n', '<!-- c -->\r\n\r\n', '<!-- d -->']);
    expect(slices(text, file.kept)).toEqual(['one\r\n', ' two\r\n']);
  });

  test('the cut in MEMORY.md falls where it does in the file', () => {
    const lines = Array.from({ length: 205 }, (_, index) => `entry ${index + 1}`);
    const text = `---\na: b\n---\n<!-- c -->\r\nzero\u200b\u00adwidth ${lines.join('\r\n')}`;
    const file = fileOf(MEMORY, text);
    expect(slices(text, file.removed).at(-1)).toBe('\u200b\u00ad');
    expect(slices(text, file.kept).join('')).toBe(`zerowidth ${lines.slice(0, 200).join('\r\n')}`);
    expect(file.status).toBe('cut');
    expect(file.survival).toBeCloseTo(0.974, 2);
    expect(file.injected?.split('\n').filter((line) => !/entry \d+$|^(> )?$/.test(line))).toEqual(file.markers);
  });
});

describe('odd text', () => {
  test.each(['> ', '- ', '*a ', '[a](', '<!-- c -->\nx\n', '> a\nb\n', 'a\n***\n', '\n', ' ', '<a ', 'a\u200b'])(
    '200 KB of %j is read in linear time',
    (unit) => {
      const text = `${unit.repeat(200_000 / unit.length)}\n\n@a.md`;
      expect(sent(bootOf({ 'CLAUDE.md': text, 'a.md': 'a', [MEMORY]: text }))).toEqual(['CLAUDE.md', 'a.md', MEMORY]);
    },
  );

  test('dense markup is read exactly at first, and then roughly, which the preview says', () => {
    const dense = `${'**a*'.repeat(900)} @a.md\n\n`;
    expect(fileOf('CLAUDE.md', dense).reason).toBe('Loaded whole');
    const boot = bootOf({
      'CLAUDE.md': `${dense.repeat(100)}${dense.replace('a.md', 'b.md')}`,
      'a.md': 'a',
      'b.md': 'b',
    });
    expect(sent(boot)).toEqual(['CLAUDE.md', 'a.md', 'b.md']);
    expect(boot.files[0]?.reason).toContain('too dense for Steward to parse exactly');
  });
});

describe('configs', () => {
  test('without any, there are roots and no settings', () => {
    const { detectConfig, world } = machine({});
    expect(detectConfig().settings).toBeUndefined();
    expect(detectConfig().roots?.['@memory']).toBe(
      world.path(`home/.claude/projects/${getClaudeProjectSlug(world.path('workspace'))}/memory`),
    );
  });

  test('excludes add up, the local file wins, and nothing else is reported', () => {
    const { detectConfig, world } = machine(
      {
        [SETTINGS]: '{"claudeMdExcludes": ["b"], "autoMemoryEnabled": true}',
        '.claude/settings.local.json': '{"autoMemoryEnabled": false, "autoMemoryDirectory": "~/notes/"}',
      },
      {
        [SETTINGS]: '\ufeff{"claudeMdExcludes": ["a"], "env": {"TOKEN": "secret"}}',
        '.claude.json': '{"key": "secret", "projects": {"<workspace>": {"hasClaudeMdExternalIncludesApproved": true}}}',
      },
    );
    expect(detectConfig().settings).toEqual({
      claudeCode: { excludes: ['a', 'b'], memoryOff: true, externalImports: true },
    });
    expect(detectConfig().roots?.['@memory']).toBe(world.path('home/notes'));
    expect(JSON.stringify(detectConfig())).not.toContain('secret');
  });

  test.each([
    ['{"autoMemoryEnabled": false, secret', 'is not valid JSON'],
    ['{"autoMemoryEnabled": false, "claudeMdExcludes": "secret"}', 'has the wrong type for claudeMdExcludes'],
    ['["secret"]', 'is not a JSON object'],
  ])('%s is ignored whole', (text, fault) => {
    const { detectConfig, world } = machine({ [SETTINGS]: text });
    expect(detectConfig()).toMatchObject({
      settings: { claudeCode: {} },
      assumptions: [`${world.path('workspace', SETTINGS)} ${fault}, so the whole file is ignored`],
    });
    expect(detectConfig().settings?.claudeCode?.memoryOff).toBeUndefined();
  });

  test('a broken .claude.json, or a config that is not there, is a problem', () => {
    expect(machine({}, { '.claude.json': '{' }).detectConfig().problem?.next).toContain('cannot start');
    expect(machine({}).detectConfig({}, { config: '/no/such.json' }).problem?.message).toContain('is not a file');
  });

  test('the environment moves the home folder and overrules the memory setting', () => {
    const { detectConfig, world } = machine({ [SETTINGS]: '{"autoMemoryEnabled": false}' });
    const found = detectConfig({ CLAUDE_CONFIG_DIR: world.path('other'), CLAUDE_CODE_DISABLE_AUTO_MEMORY: '0' });
    expect(found.roots?.['@home']).toBe(world.path('other'));
    expect(found.settings).toEqual({ claudeCode: {} });
    expect(detectConfig({ CLAUDE_CODE_SIMPLE: '1' }).settings?.claudeCode?.disabledBy).toBe('CLAUDE_CODE_SIMPLE');
  });

  test('a worktree shares its repository’s memory, and skips the checkout around it', async () => {
    const { world, preview } = machine({ 'CLAUDE.md': 'main', 'CLAUDE.local.md': 'local' }, { [HOME_MEMORY]: 'm' });
    world.git('workspace', 'commit', '--allow-empty', '-m', 'Start');
    world.git('workspace', 'worktree', 'add', 'tree');
    writeTree(world.path('workspace/tree'), { 'CLAUDE.md': 'own' });
    expect(sent(await preview({ cwd: 'tree' }))).toEqual(['CLAUDE.local.md', 'tree/CLAUDE.md', MEMORY]);
  });

  test('rules load through a linked home folder', async () => {
    const { world, preview } = machine(
      {},
      { 'dotfiles/CLAUDE.md': 'user', 'rule.md': 'rule', 'dotfiles/rules/a.md': { symlink: '../../rule.md' } },
    );
    fs.symlinkSync('dotfiles', world.path('home/.claude'));
    expect(sent(await preview())).toEqual(['@home/CLAUDE.md', '~/rule.md']);
  });

  test('a long path is shortened and given a hash', () => {
    const path = `/tmp/cap-${'a'.repeat(200)}`;
    expect(getClaudeProjectSlug(path)).toMatch(/^-tmp-cap-a{191}-[0-9a-z]+$/);
    expect(getClaudeProjectSlug(`${path}b`)).not.toBe(getClaudeProjectSlug(`${path}c`));
  });
});
