// A network namespace that has only loopback: how to get into one, and how to be sure of it from within.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { programIn } from '../boot/install.ts';

const SYSTEM_FOLDERS = ['/usr/sbin', '/sbin', '/usr/bin', '/bin'];
/** With its own process numbers, nothing that a runtime starts can outlive it. Many containers forbid that. */
const OWN_PROCESSES = ['--pid', '--fork', '--kill-child', '--mount-proc'];
/** The first keeps the user's id, by which runtimes name their folders in /tmp. An old `unshare` has only the second. */
const ROOTLESS = [['--map-current-user', '--keep-caps'], ['--map-root-user']];
/** Node cannot raise an interface by itself. */
const RAISERS = [
  ['ip', 'link', 'set', 'lo', 'up'],
  ['ifconfig', 'lo', 'up'],
  ['busybox', 'ip', 'link', 'set', 'lo', 'up'],
] as const;

export interface Isolation {
  /** The command that runs what follows it in a new namespace. */
  readonly enter: readonly string[];
  readonly raiseLoopback: readonly string[];
  /** The namespace that must have been left. */
  readonly outside: string;
}

const currentNamespace = (): string => fs.readlinkSync('/proc/self/ns/net');

/** Why the command failed, if it did. */
function failureOf([program = '', ...args]: readonly string[]): string | undefined {
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8', env: {}, timeout: 20_000 });
  if (status === 0) return undefined;
  return error?.message ?? (stderr.trim().split('\n')[0] || `${path.basename(program)} exited with ${status}`);
}

/** The way into a namespace, or else why there is none. */
export function findIsolation(programFolders: readonly string[]): Isolation | string {
  if (process.platform !== 'linux') return 'only Linux has network namespaces';
  const unshare = programIn('unshare', programFolders);
  if (unshare === undefined) return '`unshare`, from util-linux, is not on the PATH';
  const [raiseLoopback] = RAISERS.flatMap(([name, ...args]) => {
    const program = programIn(name, [...programFolders, ...SYSTEM_FOLDERS]);
    return program === undefined ? [] : [[program, ...args]];
  });
  if (!raiseLoopback)
    return 'bringing up loopback takes `ip` (iproute2), `ifconfig` or `busybox`, and none is installed';

  const asWhom = process.getuid?.() === 0 ? [[], ...ROOTLESS] : ROOTLESS;
  let failure: string | undefined;
  for (const flags of [OWN_PROCESSES, []].flatMap((processes) => asWhom.map((user) => [...user, ...processes]))) {
    const enter = [unshare, '--net', ...flags, '--'];
    failure = failureOf([...enter, process.execPath, '--version']);
    if (failure === undefined) return { enter, raiseLoopback, outside: currentNamespace() };
  }
  return `this system allows no network namespace (${failure})`;
}

/** Run within the namespace, before the runtime is. Says why it does not hold, if it does not. */
export function seal({ outside, raiseLoopback }: Isolation): string | undefined {
  if (currentNamespace() === outside) return '`unshare` ran, but left the network as it was';
  const failure = failureOf(raiseLoopback);
  if (failure !== undefined) return `loopback could not be brought up (${failure})`;
  const interfaces = Object.keys(os.networkInterfaces()).join(', ');
  return interfaces === 'lo'
    ? undefined
    : `the namespace should have loopback alone, and has ${interfaces || 'nothing'}`;
}
