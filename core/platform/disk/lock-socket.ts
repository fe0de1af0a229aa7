// Checks whether a lock's holder is alive. Host names change and process ids are reused, especially in containers.
// A socket accepts connections exactly as long as its process exists, even if that is busy, paused or in another container.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { getErrorCode, tryOrUndefined } from './errors.ts';

/** Identifies the kernel, because a socket can be reached only on the kernel that created it. Undefined except on Linux. */
const readBootId = (): string | undefined =>
  process.platform === 'linux'
    ? tryOrUndefined(() => fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').replace(/\W/g, ''))
    : undefined;

const getSocketName = (id: string): string => `.lock-${id.slice(-12)}.sock`;

/** A socket's path is limited to 107 bytes, so its folder is addressed through a file descriptor. */
function openSocketAddress(folder: string, id: string): { address: string; close: () => void } {
  const descriptor = fs.openSync(folder, 'r');
  return { address: `/proc/self/fd/${descriptor}/${getSocketName(id)}`, close: () => fs.closeSync(descriptor) };
}

export interface LockSocket {
  /** Hexadecimal: the kernel's boot id, then a random part. */
  readonly id: string;
  close(): void;
}

/** Listens in `folder` until it is closed. Returns undefined if the system or the disk does not support such sockets. */
export function openLockSocket(folder: string): LockSocket | undefined {
  const boot = readBootId();
  if (!boot) return undefined;
  const id = boot + Buffer.from(crypto.getRandomValues(new Uint8Array(6))).toString('hex');
  const endpoint = tryOrUndefined(() => openSocketAddress(folder, id));
  if (!endpoint) return undefined;
  const server = net.createServer((socket) => socket.destroy()).on('error', () => undefined);
  tryOrUndefined(() => server.listen({ path: endpoint.address, exclusive: true, writableAll: true }).unref());
  const close = (): void => {
    server.close();
    endpoint.close();
  };
  if (server.listening) return { id, close };
  close();
  return undefined;
}

/** Returns undefined if this process cannot find out. */
export async function isLockSocketAlive(folder: string, id: string): Promise<boolean | undefined> {
  if (id.slice(0, -12) !== readBootId()) return undefined;
  const endpoint = tryOrUndefined(() => openSocketAddress(folder, id));
  if (!endpoint) return undefined;
  const socket = net.connect(endpoint.address);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    const code = getErrorCode(error);
    if (code === 'ECONNREFUSED' || code === 'ENOENT') return false;
    // EAGAIN means that the holder is paused and its queue of connections is full.
    return code === 'EAGAIN' || undefined;
  } finally {
    socket.destroy();
    endpoint.close();
  }
}

export const removeLockSocket = (folder: string, id: string): void =>
  fs.rmSync(path.join(folder, getSocketName(id)), { force: true });
