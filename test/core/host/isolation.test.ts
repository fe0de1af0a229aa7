import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI } from '../../support/sandbox.ts';
import { Bench, CAN_ISOLATE } from './bench.ts';

const STRICT = ['verify', 'ws', '--install', 'install', '--json'];

/** A made-up runtime that tries to reach a server of this test's. */
async function benchWithServer() {
  const server = net.createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return new Bench({ port: (server.address() as net.AddressInfo).port });
}

test.runIf(CAN_ISOLATE)(
  'the runtime cannot reach this machine’s loopback, even where the network is allowed',
  async () => {
    const bench = await benchWithServer();
    for (const args of [STRICT, [...STRICT, '--allow-network']]) {
      expect(await bench.json(args)).toMatchObject({ matches: true, isolated: true });
      expect(bench.seen.reachesPort).toBe(false);
    }
  },
);

test.runIf(CAN_ISOLATE).each([
  ['missing', undefined, /is not on the PATH/],
  ['forbidden', 'echo "unshare: Operation not permitted" >&2; exit 1', /allows no network namespace.*not permitted/],
  [
    'without effect',
    'while [ "$1" != -- ]; do shift; done; shift; exec "$@"',
    /did not create a new network namespace/,
  ],
])('where unshare is %s, --allow-network is required', async (_, script, cause) => {
  const bench = await benchWithServer();
  if (script) {
    bench.write({ 'bin/unshare': `#!/bin/sh\n${script}\n` });
    fs.chmodSync(bench.path('bin/unshare'), 0o755);
  }
  const env = { PATH: bench.path('bin') };
  const { code, stderr } = await bench.run(STRICT, { env });
  expect([code, stderr, bench.hasStarted]).toEqual([1, expect.stringMatching(cause), false]);
  expect(stderr).toContain('--allow-network');

  const allowed = await bench.json([...STRICT, '--allow-network'], { env });
  expect(allowed).toMatchObject({ matches: true, isolated: false, notes: [expect.stringMatching(cause)] });
  expect(bench.seen.reachesPort).toBe(true);
});

describe.runIf(process.platform === 'linux').each([
  ['with unshare', {}],
  ['without it', { PATH: '/nowhere' }],
])('nothing is left behind, %s', (_, env) => {
  test('after a match', async () => {
    const bench = new Bench({ leavesChild: true });
    expect((await bench.verify([], env)).code).toBe(0);
    await expect.poll(() => bench.leftovers).toEqual([]);
  });

  test('at the time limit', async () => {
    const bench = new Bench({ leavesChild: true, hangs: true });
    const { code, stderr } = await bench.verify(['--timeout', '1'], env);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/sent no prompt within 1 s\.\n.*--timeout/)]);
    await expect.poll(() => bench.leftovers).toEqual([]);
  });

  test.each([
    ['SIGINT', []],
    // Nothing can remove the folder then, but the runtime still ends.
    ['SIGKILL', [expect.stringMatching(/^stwrd-/)]],
  ] as const)('on %s', async (signal, left) => {
    const bench = new Bench({ leavesChild: true, hangs: true });
    const options = { cwd: bench.root, env: { ...bench.env('laptop'), ...env } };
    const steward = spawn(process.execPath, [CLI, ...STRICT, '--allow-network'], options);
    await expect.poll(() => bench.hasStarted, { timeout: 60_000 }).toBe(true);
    expect(bench.leftovers).toHaveLength(3);
    steward.kill(signal);
    await once(steward, 'close');
    await expect.poll(() => bench.leftovers, { timeout: 10_000 }).toEqual(left);
  });
});
