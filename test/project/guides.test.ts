// The commands in the manual are run as they are written, one page after another, on one fleet.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { offeredCommands } from '../support/offered.ts';
import { CLI, ROOT, writeTree } from '../support/sandbox.ts';
import { FILES, World } from '../support/world.ts';

const MANUAL = fs
  .readdirSync(path.join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
/** The tutorial comes first, because it makes the fleet that the other pages use. */
const PAGES = [...new Set(['README.md', 'docs/tutorial.md', ...MANUAL.toSorted()])];
const textOf = (page) => fs.readFileSync(path.join(ROOT, page), 'utf8');
const linesIn = (page) => [...textOf(page).matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) => block.split('\n'));

/** These need a real runtime, service manager or chat service. Their own tests run them. */
const NOT_HERE = /steward (?:verify|token|watch|agent install)|claude -p/;

test('the guides’ commands run', async () => {
  const world = new World();
  const home = world.env('laptop').HOME;
  writeTree(home, {
    '.openclaw/openclaw.json': '{}',
    'bin/steward': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  });
  fs.chmodSync(path.join(home, 'bin/steward'), 0o755);
  writeTree(path.join(home, '.openclaw/workspace'), { ...FILES, 'memory/2026-09-21.md': '- It rained.\n' });
  writeTree(path.join(home, 'notes'), FILES);
  fs.mkdirSync(path.join(home, 'mail'));
  for (const args of [['init', '--bare', '../remote.git'], ['init'], ['add', '.'], ['commit', '-m', 'First']])
    world.git('laptop/notes', ...args);

  /** Has the agent write a line, and returns the id of that change. */
  function writeChange() {
    fs.appendFileSync(path.join(home, '.openclaw/workspace/USER.md'), '- Likes tea.\n');
    run('steward pull');
    return JSON.parse(run('steward review --agent ops --json')).changes[0].id;
  }

  function run(line) {
    const inFleet = fs.existsSync(path.join(home, 'fleet')) ? 'fleet' : '';
    const typed = line
      .replace(/\S+git\.example\.com\S+/, '~/remote.git')
      .replace(/(clone \S+) ~\/fleet /, '$1 ~/second ')
      .replace(/5d41402abc|2026-09-01/, () => world.git('laptop/fleet', 'rev-parse', 'HEAD'))
      .replace('81b7e4c09a52', writeChange)
      .replace('2026-03-23T09:00', new Date(Date.now() + 60_000).toISOString())
      .replace('"2h ago"', 'now');
    const { status, stdout, stderr } = spawnSync('bash', ['-c', typed], {
      cwd: path.join(home, inFleet),
      env: { ...world.env('laptop'), PATH: `${home}/bin:${process.env.PATH}` },
      encoding: 'utf8',
    });
    expect(status, `${line}\n${stdout}${stderr}`).toBe(line.includes('exit 2') ? 2 : 0);
    if (line.startsWith('steward invite')) run(`cd ~/mail && ${/steward agent join \S+/.exec(stdout)[0]}`);
    return stdout;
  }
  const lines = PAGES.flatMap(linesIn).filter((line) => line.startsWith('steward ') && !NOT_HERE.test(line));
  expect(lines.length).toBeGreaterThan(25);
  for (const line of lines) run(line);
}, 300_000);

test('each command and flag that the manual names exists, and so does each page, heading and picture that it links to', async () => {
  const commands = await offeredCommands();
  for (const page of PAGES.filter((each) => each !== 'docs/reference/commands.md')) {
    const inline = [...textOf(page).matchAll(/`(steward [^`]+)`/g)].map(([, line]) => line.replaceAll('\n', ' '));
    for (const line of [...inline, ...linesIn(page)].flatMap(
      (each) => each.match(/(?<=\bsteward )[a-z][^#&|)$`]*/g) ?? [],
    )) {
      const named = commands.filter(
        ({ name }) => `${line} `.startsWith(`${name} `) || name.startsWith(`${line.trim()} `),
      );
      expect(named, `${page}: ${line}`).not.toEqual([]);
      for (const flag of line.match(/--[a-z-]+/g) ?? []) expect(named[0].flags, `${page}: ${line}`).toContain(flag);
    }
    for (const [, file, heading] of textOf(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)) {
      const linked = textOf(file ? path.join(path.dirname(page), file) : page);
      const anchors = (linked.match(/(?<=^#+ ).*/gm) ?? []).map((title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
      if (heading) expect(anchors, `${page}: ${file}`).toContain(heading);
    }
  }
});

test('each source path that the manual names exists', () => {
  const paths = PAGES.flatMap((page) => [
    ...textOf(page).matchAll(
      /`((?:shared\/(?:base|documents|runtimes|sync|preview|review|monitoring)|core|cli|renderer|scripts|test)\/[a-z][\w./-]*)`/g,
    ),
  ]).flatMap(([, file]) => (file.includes('NAME') ? [] : file));
  expect(paths.length).toBeGreaterThan(40);
  expect(paths.filter((file) => !fs.existsSync(path.join(ROOT, file)))).toEqual([]);
});
