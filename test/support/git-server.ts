import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';

function certificateFor(box) {
  const request =
    'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem';
  execFileSync('openssl', request.split(' '), { cwd: box.root, stdio: 'ignore' });
  return { key: box.read('key.pem'), cert: box.read('cert.pem') };
}

/** A real `git http-backend` on loopback, over a fresh bare repository. `fault` makes it misbehave. */
export async function startGitServer(box, { password = '', tls = false } = {}) {
  box.git('', 'init', '--bare', '--initial-branch=master', 'served/fleet.git');
  const control = { fault: undefined as 'cut' | 'login-page' | undefined };
  /** Requests that wait for `resume`, as on a network that has stalled. */
  const stall = { of: undefined as 'all' | 'pushes' | undefined, waiting: [] as (() => void)[] };

  async function answer(request, response) {
    const url = new URL(request.url, 'http://127.0.0.1');
    if (stall.of === 'all' || (stall.of === 'pushes' && url.pathname.endsWith('git-receive-pack')))
      await new Promise<void>((resolve) => stall.waiting.push(resolve));
    const given = Buffer.from(request.headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString();
    if (password && !given.endsWith(`:${password}`)) return response.writeHead(401).end();
    if (control.fault === 'login-page')
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Sign in</h1>');

    const env = {
      ...box.env('git-host'),
      GIT_PROJECT_ROOT: box.path('served'),
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'steward',
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers['content-type'] ?? '',
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin.on('error', () => undefined));
    const output = await buffer(backend.stdout);
    const split = output.indexOf('\r\n\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      output
        .toString('latin1', 0, split)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    const isCut = control.fault === 'cut' && url.pathname.endsWith('git-upload-pack');
    return response
      .writeHead(Number.parseInt(Status, 10), headers)
      .end(output.subarray(split + 4, isCut ? -30 : undefined));
  }

  const listener = (request, response) => void answer(request, response);
  const server = tls ? https.createServer(certificateFor(box), listener) : http.createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as { port: number };
  return Object.assign(control, {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}/fleet.git`,
    stall: (of: 'all' | 'pushes') => void (stall.of = of),
    isStalling: () => stall.waiting.length > 0,
    resume() {
      stall.of = undefined;
      for (const go of stall.waiting.splice(0)) go();
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
    restart: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  });
}
