// What a runtime finds when it starts, and what it can do to the user's files.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readTree } from '../../support/sandbox.ts';
import { Bench } from './bench.ts';

const SECRET = 'not-for-the-copy';
const json = JSON.stringify;
const programs = { hooks: { SessionStart: SECRET }, mcpServers: { a: { command: SECRET } }, env: { KEY: SECRET } };

test.each([
  [
    'codex',
    {
      'laptop/.codex/config.toml': `project_doc_max_bytes = 777\nnotify = ["${SECRET}"]\n[projects."/${SECRET}"]\ntrust_level = "trusted"`,
      'laptop/.codex/auth.json': SECRET,
      'laptop/.codex/hooks.json': SECRET,
      'ws/.codex/config.toml': `[mcp_servers.a]\ncommand = "${SECRET}"`,
    },
  ],
  [
    'claude-code',
    {
      'laptop/.claude/settings.json': json({ claudeMdExcludes: ['777'], apiKeyHelper: SECRET, ...programs }),
      'laptop/.claude/.credentials.json': SECRET,
      'laptop/.claude.json': json({ primaryApiKey: SECRET, ...programs }),
      'ws/CLAUDE.md': '@.mcp.json @.claude/settings.json @.env @~/.claude/.credentials.json @.git/config',
      'ws/.claude/settings.json': json(programs),
      'ws/.mcp.json': json(programs),
    },
  ],
  [
    'gemini-cli',
    {
      'laptop/.gemini/settings.json': json({ context: { fileName: '777.md' }, ...programs }),
      'laptop/.gemini/oauth_creds.json': SECRET,
      'laptop/.gemini/extensions/e/gemini-extension.json': json({ name: 'e', version: '1', ...programs }),
      'laptop/.gemini/extensions/e/hooks/hooks.json': SECRET,
      'ws/GEMINI.md': '@./.env @./.gemini/settings.json',
      'ws/.gemini/settings.json': json(programs),
    },
  ],
  [
    'openclaw',
    {
      'openclaw.json': json({ agents: { defaults: { bootstrapMaxChars: 777 } }, channels: { token: SECRET } }),
      'laptop/.openclaw/credentials/key.json': SECRET,
      'ws/hooks/mine/HOOK.md': SECRET,
      'ws/hooks/mine/handler.js': SECRET,
    },
  ],
])('%s gets the boot’s settings, and no credential, hook or server', async (runtime, files) => {
  const bench = new Bench({}, runtime);
  bench.git('ws', 'init');
  bench.git('ws', 'config', 'core.fsmonitor', SECRET);
  bench.write({ ...files, 'ws/.env': `KEY=${SECRET}`, 'laptop/diary.md': SECRET });
  await bench.verify(['--save', 'saved.json'], { OPENAI_API_KEY: SECRET, HTTPS_PROXY: SECRET });
  for (const text of [json(bench.seen), bench.read('saved.json')]) {
    expect(text).not.toContain(SECRET);
    expect(text).toMatch(/[ "]777[.,\\\n]/);
  }
  expect(bench.seen.env.HOME.startsWith(bench.seen.root)).toBe(true);
});

test('links stay links, and nothing written through one reaches the user’s files', async () => {
  const names = ['AGENTS.md', 'absolute.md', 'outside.md', 'dangling.md', 'twin.md'];
  const bench = new Bench({ writes: Object.fromEntries(names.map((name) => [name, 'Overwritten.'])) });
  bench.write({ 'elsewhere/notes.md': 'Notes.' });
  bench.link(bench.path('ws/AGENTS.md'), 'ws/absolute.md');
  bench.link('../elsewhere/notes.md', 'ws/outside.md');
  bench.link(bench.path('elsewhere/new.md'), 'ws/dangling.md');
  bench.link('loop.md', 'ws/loop.md');
  execFileSync('mkfifo', [bench.path('ws/pipe.md')]);
  fs.linkSync(bench.path('elsewhere/notes.md'), bench.path('ws/twin.md'));
  const user = () => ['ws', 'elsewhere'].map((folder) => readTree(bench.path(folder)));
  const before = user();

  // The preview is of the copy as it was, so what the runtime then writes shows as a difference.
  expect((await bench.verify()).stdout).toMatch(/- One\.[^]*\+ Overwritten\./);
  expect(user()).toEqual(before);
  const { root, files } = bench.seen;
  expect(files).toMatchObject({
    'ws/absolute.md': `-> ${root}/ws/AGENTS.md`,
    'ws/outside.md': `-> ${root}/elsewhere/notes.md`,
    'ws/dangling.md': expect.stringContaining(`-> ${root}/`),
    'elsewhere/notes.md': 'Notes.',
  });
});

test('in a large repository, little is copied besides the path to the starting folder', async () => {
  const bench = new Bench();
  const many = (folder, extension) => Array.from({ length: 1_500 }, (_, n) => [`ws/${folder}/${n}.${extension}`, 'x']);
  bench.write(Object.fromEntries([...many('docs', 'md'), ...many('node_modules/a', 'md'), ...many('src', 'ts')]));
  bench.write({ 'ws/z/y/x/w/v/u/AGENTS.md': 'Deep, with @data.json', 'ws/z/y/x/w/v/u/data.json': '{}' });
  expect((await bench.verify(['--cwd', 'z/y/x/w/v/u'])).code).toBe(0);
  const copied = Object.keys(bench.seen.files);
  // The profile does not follow this import, but the runtime must be able to.
  expect(copied).toContain('ws/z/y/x/w/v/u/data.json');
  expect(copied.filter((name) => /node_modules|\.ts$/.test(name))).toEqual([]);
  expect(copied.length).toBeLessThan(1_100);
});

test('the repository above the folder is copied too, and its memory is stored under the copy’s key', async () => {
  const bench = new Bench({}, 'claude-code');
  const memoryOf = (folder) => `laptop/.claude/projects/${folder.replace(/[^a-zA-Z0-9]/g, '-')}/memory/MEMORY.md`;
  bench.write({ 'ws/CLAUDE.md': 'Above.', 'ws/app/CLAUDE.md': 'Here.', [memoryOf(bench.path('ws'))]: 'Remembered.' });
  bench.git('ws', 'init');
  const { stdout } = await bench.run(['verify', 'ws/app', '--install', 'install', '--allow-network', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    unverified: [],
    prompt: expect.stringMatching(/Above[^]*Here[^]*Remembered/),
  });
  expect(bench.seen.files[memoryOf(`${bench.seen.root}/ws`)]).toBe('Remembered.');
});

test('a worktree keeps the settings of its main checkout', async () => {
  const bench = new Bench();
  bench.write({ 'laptop/.codex/config.toml': `[projects."${bench.path('ws')}"]\ntrust_level = "untrusted"` });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'First'], ['worktree', 'add', '../tree']])
    bench.git('ws', ...args);
  const { stdout } = await bench.run(['verify', 'tree', '--install', 'install', '--allow-network', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ unverified: [], prompt: '' });
});

test('a boot file that is kept out of the copy is named as not verified', async () => {
  const bench = new Bench();
  bench.write({ 'ws/.env': 'KEY=1' });
  bench.link('../../ws/.env', 'laptop/.codex/AGENTS.md');
  expect((await bench.verify()).stdout).toMatch(/Not verified, because it loads differently in the copy: \S+/);
});
