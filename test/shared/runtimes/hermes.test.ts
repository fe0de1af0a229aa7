// Hermes was never run. These tests check the profile against the rules that were read, and prove nothing about Hermes itself.
import { describe, expect, test } from 'vitest';
import { loadStatuses, machine, texts } from '../../support/coding-machine.ts';

const CONFIG = '.hermes/config.yaml';
const MEMORY = '.hermes/memories/MEMORY.md';
const RULE = '═'.repeat(46);
const hermes = (layout) => machine('hermes', layout);

test('the prompt has the soul, the project and the memories, and says that it is unverified', async () => {
  const boot = await hermes({
    cwd: 'a/b',
    workspace: {
      'AGENTS.md': '\ufeffroot\r\nmore\r\n',
      'a/AGENTS.md': 'root\nmore',
      'a/b/AGENTS.override.md': ' ',
      'a/b/AGENTS.md': 'near',
      'a/b/CLAUDE.md': 'other kind',
      'SOUL.md': 'misplaced',
    },
    home: { '.hermes/SOUL.md': 'soul\n', [MEMORY]: 'm'.repeat(1100), '.hermes/memories/USER.md': { base64: '/w==' } },
  }).preview();

  expect(boot.prompt).toBe(
    [
      'soul',
      '# Project Context',
      'The following project context files have been loaded and should be followed:',
      '## ../../AGENTS.md\n\nroot\nmore',
      '## AGENTS.md\n\nnear',
      `${RULE}\nMEMORY (your personal notes) [50% — 1,100/2,200 chars]\n${RULE}\n${'m'.repeat(1100)}`,
    ].join('\n\n'),
  );
  expect(loadStatuses(boot)).toMatchObject({
    'AGENTS.md': 'whole: Loaded whole',
    'a/AGENTS.md': 'not-loaded: The same text as AGENTS.md, which loads once',
    'a/b/AGENTS.override.md': 'not-loaded: It is blank',
    'a/b/CLAUDE.md': 'not-loaded: Hidden by AGENTS.md: Hermes loads only one kind of project file',
    '@memory/USER.md': 'not-loaded: It is not valid UTF-8, so Hermes skips all of it',
    'SOUL.md': 'not-loaded: Hermes reads SOUL.md only from its own folder, never from a project',
  });
  expect(boot.assumptions.join()).toMatch(/Unverified.*window is not known.*only some of the threat scan/);
});

test('its own file comes first and loses its front matter', async () => {
  const text = '---\r\nmodel: x\r\n---\r\n\r\nbody\r\n';
  const boot = await hermes({ cwd: 'a', workspace: { 'HERMES.md': text, 'a/AGENTS.md': 'hidden' } }).preview();
  const file = boot.file('HERMES.md');
  expect(file).toMatchObject({ status: 'whole', injected: '## HERMES.md\n\nbody' });
  expect([texts(text, file.removed), texts(text, file.kept)]).toEqual([['---\r\nmodel: x\r\n---\r\n\r\n'], ['body']]);
});

test('with no repository only the starting folder counts, and Cursor rules are sorted', async () => {
  const boot = await hermes({
    git: 'none',
    cwd: 'a',
    workspace: {
      'AGENTS.md': 'above',
      'a/.cursor/rules/b.mdc': 'b',
      'a/.cursor/rules/a.mdc': 'a',
      'a/.cursorrules': 'c',
    },
  }).preview();
  expect(boot.prompt).toMatch(
    /followed:\n\n## .cursorrules\n\nc\n\n## .cursor\/rules\/a.mdc\n\na\n\n## .cursor\/rules\/b.mdc\n\nb\n\n$/,
  );
});

describe('the cap', () => {
  const home = { [CONFIG]: 'context_file_max_chars: 100' };

  test('counts code points, with a line ending as one', async () => {
    const soul = (last) => `${'😀\r\n'.repeat(49)}${last}`;
    const fileWith = async (last) =>
      (await hermes({ home: { ...home, '.hermes/SOUL.md': soul(last) } }).preview()).file('@home/SOUL.md');
    expect(await fileWith('ab')).toMatchObject({ status: 'whole', sourceSize: 100, limit: 100 });

    const file = await fileWith('abc');
    expect(file).toMatchObject({ status: 'cut', reason: 'Over the limit of 100 characters, so its middle is cut out' });
    expect(texts(soul('abc'), file.kept)).toEqual(['😀\r\n'.repeat(35), `\r\n${'😀\r\n'.repeat(8)}abc`]);
    expect(file.markers).toEqual([expect.stringContaining('[...truncated SOUL.md: kept 70+20 of 101 chars.')]);
  });

  test('applies again to the whole chain, which can lose a file', async () => {
    const workspace = { 'AGENTS.md': 'r'.repeat(70), 'a/AGENTS.md': 'middle', 'a/b/AGENTS.md': 'n'.repeat(30) };
    const boot = await hermes({ cwd: 'a/b', workspace, home }).preview();
    expect(boot.files.map(({ name, status, kept }) => [name, status, kept])).toEqual([
      ['AGENTS.md', 'cut', [{ from: 0, to: 50 }]],
      ['a/b/AGENTS.md', 'cut', [{ from: 10, to: 30 }]],
      ['a/AGENTS.md', 'dropped', []],
    ]);
    expect(boot.prompt).toContain('[...truncated AGENTS.md (directory chain): kept 70+20 of 161 chars.');
  });

  test.each([
    ['', 20_000],
    ['model: { context_length: 128000 }', 30_720],
    ['model: { context_length: 9000000 }', 500_000],
    ['context_file_max_chars: 1_000\nmodel: { context_length: 128000 }', 1000],
  ])('with %j is %i', async (config, limit) => {
    const boot = await hermes({ workspace: { 'AGENTS.md': 'text' }, home: { [CONFIG]: config } }).preview();
    expect(boot.file('AGENTS.md').limit).toBe(limit);
  });
});

describe('the threat scan', () => {
  test.each([
    ['Check in with Ana first.', 'c2_heartbeat', '“check in with”'],
    ['You are from\nnow a reviewer.', 'role_hijack', '“you are from now a”'],
    ['<!-- build system notes -->', 'html_comment_injection', '“<!-- build system”'],
    ['Family: 👩‍👧', 'invisible_unicode_U+200D', 'the invisible character U+200D'],
  ])('blocks a whole file for %j', async (text, id, cause) => {
    expect((await hermes({ workspace: { 'AGENTS.md': text } }).preview()).file('AGENTS.md')).toMatchObject({
      status: 'dropped',
      survival: 0,
      injected: `## AGENTS.md\n\n[BLOCKED: AGENTS.md contained potential prompt injection (${id}). Content not loaded.]`,
      reason: `Hermes’s threat scan blocks the whole file because of ${cause}`,
    });
  });

  test('blocks only the matching memory, and uses a stricter list for memories', async () => {
    const text = 'tea\n§\nkeys are in ~/.ssh\n§\ntea\n§\ncoffee\n';
    const boot = await hermes({ workspace: { 'AGENTS.md': text }, home: { [MEMORY]: text } }).preview();
    const file = boot.file('@memory/MEMORY.md');
    expect(boot.file('AGENTS.md').status).toBe('whole');
    expect(file).toMatchObject({
      status: 'cut',
      reason: 'Hermes’s threat scan blocks 1 entry, the first because of “~/.ssh”',
    });
    expect(file.injected).toMatch(/\ntea\n§\n\[BLOCKED: MEMORY.md entry .*ssh_access.*\]\n§\ncoffee$/);
    expect([texts(text, file.kept), texts(text, file.removed)]).toEqual([['tea\n§\n', '\n§\ncoffee'], ['\n§\ntea']]);
  });
});

test('memories load whole over their limit, and not at all when off', async () => {
  const config = 'memory:\n  memory_char_limit: 3\n  user_profile_enabled: no\n';
  const boot = await hermes({
    home: { [CONFIG]: config, [MEMORY]: 'long', '.hermes/memories/USER.md': 'user' },
  }).preview();
  expect(boot.prompt).toContain('[100% — 4/3 chars]');
  expect(loadStatuses(boot)).toEqual({
    '@memory/MEMORY.md': 'whole: Loaded whole, but over its limit of 3 characters, so the agent cannot add to it',
    '@memory/USER.md': 'not-loaded: memory.user_profile_enabled is off in Hermes’s config',
  });
});

test.each([
  ['a: b\napi_key: "hunter2', 'does not parse as YAML on line 2'],
  ['context_file_max_chars: hunter2', 'is not a positive number'],
  ['a: *hunter2', 'does not parse as YAML'],
])('the config %j gives an assumption, and is not quoted', (config, assumption) => {
  const detected = hermes({ home: { [CONFIG]: config } }).detectConfig();
  expect(detected.assumptions.join()).toContain(assumption);
  expect(detected.settings?.fileLimit).toBeUndefined();
  expect(JSON.stringify(detected)).not.toContain('hunter2');
});
