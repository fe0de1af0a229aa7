// Enters a network namespace that has only loopback, and checks from inside that it really is isolated.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findExecutable } from '../boot/install.ts';

const SYSTEM_FOLDERS = ['/usr/sbin', '/sbin', '/usr/bin', '/bin'];
/** In its own PID namespace, nothing that a runtime starts can outlive it. Many containers do not allow this. */
const PID_NAMESPACE_FLAGS = ['--pid', '--fork', '--kill-child', '--mount-proc'];
/** The first set keeps the user id, which runtimes use to name their folders in /tmp. An old `unshare` supports only the second. */
const ROOTLESS_FLAGS = [['--map-current-user', '--keep-caps'], ['--map-root-user']];
/** Node cannot bring up a network interface by itself. */
const LOOPBACK_COMMANDS = [
  ['ip', 'link', 'set', 'lo', 'up'],
  ['ifconfig', 'lo', 'up'],
  ['busybox', 'ip', 'link', 'set', 'lo', 'up'],
] as const;

export interface NetworkIsolation {
  /** A command prefix that runs a program in a new namespace. */
  readonly enter: readonly string[];
  readonly raiseLoopback: readonly string[];
  /** The namespace that Steward runs in, to check that the new one is different. */
  readonly outside: string;
}

const getCurrentNamespace = (): string => fs.readlinkSync('/proc/self/ns/net');

/** Returns the reason if the command fails. */
function tryCommand([program = '', ...args]: readonly string[]): string | undefined {
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8', env: {}, timeout: 20_000 });
  if (status === 0) return undefined;
  return error?.message ?? (stderr.trim().split('\n')[0] || `${path.basename(program)} exited with ${status}`);
}

/** Returns how to enter a namespace, or the reason why that is not possible. */
export function findIsolation(programFolders: readonly string[]): NetworkIsolation | string {
  if (process.platform !== 'linux') return 'only Linux has network namespaces';
  const unshare = findExecutable('unshare', programFolders);
  if (unshare === undefined) return '`unshare`, from util-linux, is not on the PATH';
  const [raiseLoopback] = LOOPBACK_COMMANDS.flatMap(([name, ...args]) => {
    const program = findExecutable(name, [...programFolders, ...SYSTEM_FOLDERS]);
    return program === undefined ? [] : [[program, ...args]];
  });
  if (!raiseLoopback)
    return 'bringing up loopback needs `ip` (iproute2), `ifconfig` or `busybox`, and none is installed';

  const userFlags = process.getuid?.() === 0 ? [[], ...ROOTLESS_FLAGS] : ROOTLESS_FLAGS;
  let failure: string | undefined;
  const flagSets = [PID_NAMESPACE_FLAGS, []].flatMap((pidFlags) => userFlags.map((user) => [...user, ...pidFlags]));
  for (const flags of flagSets) {
    const enter = [unshare, '--net', ...flags, '--'];
    failure = tryCommand([...enter, process.execPath, '--version']);
    if (failure === undefined) return { enter, raiseLoopback, outside: getCurrentNamespace() };
  }
  return `this system allows no network namespace (${failure})`;
}

/** Call this inside the namespace, before the runtime starts. Returns the reason if the namespace is not isolated. */
export function prepareNamespace({ outside, raiseLoopback }: NetworkIsolation): string | undefined {
  if (getCurrentNamespace() === outside) return '`unshare` ran, but did not create a new network namespace';
  const failure = tryCommand(raiseLoopback);
  if (failure !== undefined) return `loopback could not be brought up (${failure})`;
  const interfaces = Object.keys(os.networkInterfaces()).join(', ');
  return interfaces === 'lo'
    ? undefined
    : `the namespace should have only loopback, but has ${interfaces || 'nothing'}`;
}
