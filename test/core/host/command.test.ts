// The built command, on a made-up install.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { writeTree } from '../../support/sandbox.ts';
import { Bench } from './bench.ts';

test('a match exits 0, wherever the package is in the install', async () => {
  const bench = new Bench();
  bench.link('../../install/node_modules', 'prefix/lib/node_modules');
  for (const install of ['install', 'prefix', bench.package]) {
    const { code, stdout } = await bench.verify(['--install', install]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^Codex 0\.177\.3, main session\nThe preview matches/)]);
  }
});

test('a difference is shown line by line, exits 1, and is saved as a recording', async () => {
  const bench = new Bench({ sends: 'One.\nThree.\nFour.\n' });
  bench.write({ 'ws/odd.md': Buffer.of(0xff), 'laptop/.codex/memories/MEMORY.md': 'Kept.' });
  bench.link('AGENTS.md', 'ws/CLAUDE.md');
  const { code, stdout, stderr } = await bench.verify(['--save', 'saved.json']);
  expect([code, stdout]).toEqual([1, expect.stringContaining('  One.\n- Two.\n  Three.\n+ Four.\n')]);
  expect(stderr).toMatch(
    /^steward: The preview differs from what Codex 0\.177\.3 sent\.\nReport it with .*saved\.json.*\n$/,
  );

  const injected = '# AGENTS.md instructions for <workspace>\n\n<INSTRUCTIONS>\nOne.\nThree.\nFour.\n\n</INSTRUCTIONS>';
  expect(JSON.parse(bench.read('saved.json'))).toEqual({
    runtime: 'codex',
    cwd: '.',
    git: 'none',
    workspace: {
      'AGENTS.md': 'One.\nTwo.\nThree.\n',
      'CLAUDE.md': { symlink: 'AGENTS.md' },
      'odd.md': { base64: '/w==' },
    },
    home: { '.codex/memories/MEMORY.md': 'Kept.' },
    captures: [{ version: '0.177.3', session: 'main', files: [{ name: 'AGENTS.md (joined)', injected }] }],
  });
  expect(JSON.parse((await bench.verify(['--json'])).stdout)).toMatchObject({
    matches: false,
    differences: [{ lines: expect.arrayContaining(['-Two.', '+Four.']) }],
  });
});

test('the version is the install’s, unless another is named', async () => {
  const bench = new Bench({}, 'codex', { version: '0.200.0' });
  expect(JSON.parse((await bench.verify(['--json'])).stdout)).toMatchObject({
    version: '0.200.0',
    installed: '0.200.0',
  });
  expect((await bench.verify(['--runtime', 'codex@0.177.3'])).stdout).toContain(
    'The install is 0.200.0, and the preview is of 0.177.3, as you asked',
  );
});

test('a template that the runtime writes is named, and does not count as a difference', async () => {
  const bench = new Bench({ writes: { 'IDENTITY.md': '# Who am I?\n' } }, 'openclaw');
  bench.write({ 'ws/SOUL.md': 'Kind.\n' });
  const { code, stdout } = await bench.verify();
  expect([code, stdout]).toEqual([0, expect.stringContaining('set up IDENTITY.md by itself')]);
  expect(fs.readdirSync(bench.path('ws'))).toEqual(['AGENTS.md', 'SOUL.md']);
});

test('what cannot be verified is refused with a cause and a next step, and nothing is started', async () => {
  const bench = new Bench({}, 'codex', { engines: { node: '>=999' } });
  writeTree(bench.path('empty'), {});
  const cases = [
    [['--runtime', 'hermes'], /cannot boot Hermes/],
    [['--runtime', 'openclaw'], /OpenClaw is not installed in .*, which has codex/],
    [['--install', 'empty'], /is not installed in .*\n.*npm install/],
    [['--install', 'nowhere'], /no folder at/],
    [['--session', 'cron'], /cannot preview "cron" sessions/],
    [['--session', 'after-compaction'], /cannot start one/],
    [['--cwd', '..'], /is not inside/],
    [['--node', 'ws/AGENTS.md'], /is not a working Node program/],
    [['--timeout', 'soon'], /number of seconds/],
    [[], /needs Node >=999, and .* is \d+.*\nAdd --node PATH/],
  ] as const;
  for (const [args, cause] of cases) {
    const { code, stderr } = await bench.verify([...args]);
    expect([args, code, stderr]).toEqual([args, 1, expect.stringMatching(cause)]);
    expect(stderr).toMatch(/^[^\n]+\n[^\n]+\n$/);
  }
  expect(bench.hasStarted).toBe(false);
});

test('the error of a crashed runtime is quoted, without its stack trace', async () => {
  const { code, stdout, stderr } = await new Bench({ fails: 'No such model' }).verify(['--json']);
  expect([code, JSON.parse(stdout)]).toEqual([1, { error: expect.objectContaining({ kind: 'invalid' }) }]);
  expect(stderr).toMatch(/ended without sending a prompt\. Its last output was:[^]*Error: No such model/);
  expect(stderr).not.toMatch(/^\s+at /m);
});
