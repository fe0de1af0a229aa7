import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadStatuses, machine, texts } from '../../support/coding-machine.ts';

const SETTINGS = '.gemini/settings.json';
const TRUST = '.gemini/trustedFolders.json';
const json = JSON.stringify;
const gemini = (layout) => machine('gemini-cli', layout);

test('each file has a load status and a reason', async () => {
  const chain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((hop) => [`h${hop}.md`, `@h${hop + 1}.md`]));
  const boot = await gemini({
    cwd: 'app',
    workspace: {
      'GEMINI.md': '@h1.md @../home/private.md',
      ...chain,
      'app/GEMINI.md': '\n',
      'app/sub/GEMINI.md': 'later',
    },
    home: {
      'private.md': 'private',
      '.gemini/tmp/app/memory/MEMORY.md': 'index',
      '.gemini/tmp/app/memory/GEMINI.md': 'old',
    },
  }).preview();

  expect(loadStatuses(boot)).toMatchObject({
    '@memory/MEMORY.md': 'whole: Loaded whole',
    '@memory/GEMINI.md': 'not-loaded: Hidden by @memory/MEMORY.md',
    'GEMINI.md': 'whole: Loaded whole, but @../home/private.md is replaced by an import error',
    'h5.md': 'whole: Imported into GEMINI.md',
    'h6.md': 'not-loaded: h5.md imports it, but imports are followed only 5 levels deep',
    '~/private.md': expect.stringMatching(/^not-loaded: GEMINI.md imports it, but it is outside /),
    'app/GEMINI.md': 'not-loaded: It is blank',
    'app/sub/GEMINI.md': expect.stringContaining('when a tool reads a file there'),
  });
  expect(boot.file('h5.md')).toMatchObject({
    injected: null,
    budgetUsed: 0,
    via: 'GEMINI.md',
    kept: [{ from: 0, to: 6 }],
  });
});

test('prose that is mistaken for an import is removed, with the reason', async () => {
  const text = '\nAsk @alice, not `the @bob bot`.\n\n\n\nSee @notes.md too.\n';
  const boot = await gemini({ home: { '.gemini/GEMINI.md': text, '.gemini/notes.md': 'notes' } }).preview();
  const file = boot.file('@home/GEMINI.md');

  expect(texts(text, file.kept)).toEqual(['Ask ', ' not `the @bob bot`.\n\n', 'See ', ' too.']);
  expect(texts(text, file.removed)).toEqual(['@alice,', '@notes.md']);
  expect(file.removed.map(({ reason }) => reason)).toEqual([
    'Treated as an import and replaced by an error, because there is no such file. Put it in backticks to prevent that',
    'Replaced by the text of @home/notes.md',
  ]);
  expect(file).toMatchObject({
    status: 'whole',
    survival: 1,
    sourceSize: text.length,
    budgetUsed: file.injected?.length,
  });
  expect(file.markers).toHaveLength(3);
  for (const marker of file.markers) expect(file.injected).toContain(marker);
});

test('the prompt has Gemini’s wrappers', async () => {
  const { world, preview } = gemini({
    workspace: { 'GEMINI.md': 'p' },
    home: { '.gemini/GEMINI.md': 'g', '.gemini/tmp/workspace/memory/MEMORY.md': 'm' },
  });
  const from = (name, text) =>
    `--- Context from: ${world.path(name)} ---\n${text}\n--- End of Context from: ${world.path(name)} ---`;
  expect((await preview()).prompt).toBe(`<loaded_context>
<global_context>
${from('home/.gemini/GEMINI.md', 'g')}
</global_context>
<user_project_memory>
--- Private Project Memory Index (private, not committed to repo) ---
${from('home/.gemini/tmp/workspace/memory/MEMORY.md', 'm')}
--- End Private Project Memory Index ---
</user_project_memory>
</loaded_context>

<loaded_context>
<project_context>
${from('workspace/GEMINI.md', 'p')}
</project_context>
</loaded_context>`);
});

test('a linked file loads once, and an import cannot leave the project through a link', async () => {
  const { world, preview } = gemini({
    cwd: 'a',
    workspace: { 'GEMINI.md': '@out.md' },
    home: { 'private.md': 'private' },
  });
  fs.symlinkSync('../GEMINI.md', world.path('workspace/a/GEMINI.md'));
  fs.symlinkSync('../home/private.md', world.path('workspace/out.md'));
  const boot = await preview();
  expect(boot.files.flatMap(({ injected }) => injected ?? [])).toEqual([
    '<!-- Import failed: out.md - Path traversal attempt -->',
  ]);
  expect(loadStatuses(boot)['a/GEMINI.md']).toBe('not-loaded: The same file as GEMINI.md, which loads once');
});

describe('endless imports are stopped', () => {
  test('where they fan out', async () => {
    const names = ['GEMINI', 'a', 'b', 'c', 'd', 'e'];
    const workspace = Object.fromEntries(
      names.map((name, hop) => [`${name}.md`, `@${names[hop + 1]}.md `.repeat(200)]),
    );
    expect((await gemini({ workspace }).preview()).assumptions.join()).toContain('too many imports to follow');
  });

  test('where flat imports loop through linked folders', async () => {
    const { world, preview } = gemini({
      workspace: { 'GEMINI.md': '@a/GEMINI.md @b/GEMINI.md' },
      home: { [SETTINGS]: json({ context: { importFormat: 'flat' } }) },
    });
    for (const name of ['a', 'b']) fs.symlinkSync('.', world.path('workspace', name));
    expect((await preview()).assumptions.join()).toContain('too many imports to follow');
  });
});

describe('trust', () => {
  const workspace = {
    'a/GEMINI.md': 'text',
    'a/SOUL.md': 'soul',
    [`a/${SETTINGS}`]: json({ context: { fileName: 'SOUL.md' } }),
  };

  test.each([
    [{}, ['text', 'soul']],
    [{ '<workspace>': 'DO_NOT_TRUST' }, []],
    [{ '<workspace>': 'TRUST_FOLDER', '<workspace>/a': 'DO_NOT_TRUST' }, []],
    [{ '<workspace>': 'DO_NOT_TRUST', '<workspace>/b': 'TRUST_PARENT' }, ['text', 'soul']],
  ])('with %j', async (rules, sent) => {
    const boot = await gemini({ cwd: 'a', workspace, home: { [TRUST]: json(rules) } }).preview();
    expect(boot.files.flatMap(({ injected }) => injected ?? [])).toEqual(sent);
  });

  test('a missing entry is listed as an assumption, and a variable overrides an entry', () => {
    expect(gemini({}).detectConfig()).toMatchObject({
      settings: undefined,
      assumptions: [expect.stringContaining('will be trusted')],
    });
    const { detectConfig } = gemini({ home: { [TRUST]: json({ '<workspace>': 'DO_NOT_TRUST' }) } });
    expect(detectConfig({ GEMINI_CLI_TRUST_WORKSPACE: 'true' }).settings?.geminiCli?.untrusted).toBe(false);
  });
});

describe('the config', () => {
  test.each([
    [SETTINGS, '{\n"key": "hunter2",\n}', 'does not parse as JSON on line 3'],
    [SETTINGS, '{"key": hunter2}', 'does not parse as JSON'],
    [SETTINGS, '\ufeff{}', 'starts with a BOM'],
    [SETTINGS, '["hunter2"]', 'is not a JSON object'],
    [SETTINGS, json({ context: { fileName: { hunter2: 1 } } }), 'context.fileName to something other than'],
    [SETTINGS, json({ context: { memoryBoundaryMarkers: 3 } }), 'context.memoryBoundaryMarkers to something'],
    [SETTINGS, json({ context: { includeDirectories: ['gone'] } }), 'gone, which is not a folder'],
    [TRUST, json({ '/x': 'hunter2' }), 'has a trust level other than'],
  ])('%s as %j is refused, and not quoted', (name, text, cause) => {
    const detected = gemini({ home: { [name]: text } }).detectConfig();
    expect(detected.problem?.message).toContain(cause);
    expect(detected.roots).toHaveProperty('@memory');
    expect(JSON.stringify(detected)).not.toContain('hunter2');
  });

  test('wrong types that Gemini tolerates are tolerated, and only boot settings are reported', () => {
    const settings = {
      context: { fileName: 0, importFormat: 7 },
      security: 'hunter2',
      mcpServers: { a: { env: 'hunter2' } },
    };
    expect(gemini({ home: { [SETTINGS]: json(settings) } }).detectConfig().settings).toEqual({
      geminiCli: { fileNames: [], flatImports: false, includedFolders: [], extensionFiles: [], untrusted: false },
    });
  });

  test('a project keeps the name that is marked as its own, under a moved home too', () => {
    const { world, detectConfig } = gemini({
      home: {
        'moved/.gemini/projects.json': json({ projects: { '<workspace>': 'stale' } }),
        'moved/.gemini/tmp/stale/.project_root': '/elsewhere',
        'moved/.gemini/tmp/mine/.project_root': '<workspace>\n',
      },
    });
    expect(detectConfig({ GEMINI_CLI_HOME: world.path('home/moved') }).roots).toEqual({
      '@home': world.path('home/moved/.gemini'),
      '@memory': world.path('home/moved/.gemini/tmp/mine/memory'),
    });
  });
});
