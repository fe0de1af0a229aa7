import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { CLI } from './sandbox.ts';

/** Starts `steward open` in a process of its own. */
export async function serve(box, args = [], { cli = CLI, port = '0' } = {}) {
  const child = spawn(process.execPath, [cli, 'open', ...args, '--no-browser', '--port', port], {
    cwd: box.root,
    env: box.env('laptop'),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exit = once(child, 'exit');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exit]);
  const url = new URL(line);
  return {
    url,
    post: (path, body, token = url.searchParams.get('token')) =>
      fetch(new URL(path, url), { method: 'POST', headers: { 'x-steward-token': token }, body: JSON.stringify(body) }),
    async stop() {
      child.kill();
      await exit;
    },
  };
}
