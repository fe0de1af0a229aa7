import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../../shared/base/limits.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { serve } from '../../support/serve.ts';

const box = new Sandbox();
let server;
beforeAll(async () => {
  box.write({ 'ws/SOUL.md': 'Soul.\n' });
  server = await serve(box, ['ws']);
});
afterAll(async () => {
  await server.stop();
  box.remove();
});

async function statusOf(options, send = (request) => request.end()) {
  const request = http.request({ host: '127.0.0.1', port: server.url.port, ...options });
  send(request.on('error', () => undefined));
  const [response] = await once(request, 'response');
  request.destroy();
  return response.statusCode;
}

test('it serves the app under a strict policy, and runs commands in the worker', async () => {
  const page = await fetch(server.url);
  expect([page.headers.get('content-security-policy'), await page.text()]).toEqual([
    expect.stringMatching(/^default-src 'self';/),
    expect.stringContaining('<title>Steward'),
  ]);
  expect(await (await server.post('/shell/hello', {})).json()).toMatchObject({
    result: { desktop: false, folder: box.path('ws') },
  });
  expect(await (await server.post('/api/files.read', { root: box.path('ws'), path: 'SOUL.md' })).json()).toEqual({
    result: { text: 'Soul.\n' },
  });
});

test.runIf(process.platform === 'linux')('it listens only on loopback', () => {
  const port = Number(server.url.port).toString(16).toUpperCase().padStart(4, '0');
  const listening = fs.readFileSync('/proc/net/tcp', 'utf8').match(new RegExp(`\\w{8}(?=:${port} 0{8}:0{4} 0A)`, 'g'));
  expect(listening).toEqual(['0100007F']);
});

test('a command needs this launch’s token', async () => {
  const other = await serve(box);
  await other.stop();
  for (const token of ['', other.url.searchParams.get('token')]) {
    for (const path of ['/api/project.start', '/shell/hello'])
      expect((await server.post(path, {}, token)).status).toBe(403);
  }
});

test('another Host is refused', async () => {
  expect(await statusOf({ headers: { host: `localhost:${server.url.port}` } })).toBe(200);
  expect(await statusOf({ headers: { host: `other.example:${server.url.port}` } })).toBe(403);
});

test.each(['/../steward.cjs', '/assets/../../worker.cjs', '/assets/..%2f..%2fworker.cjs', '/api/project.start'])(
  'GET %s is not served',
  async (path) => {
    expect(await statusOf({ path })).toBe(404);
  },
);

test('a request past the limit is refused before it is sent, and one of unknown length as it passes the limit', async () => {
  const post = (headers) => ({
    method: 'POST',
    path: '/api/files.save',
    headers: { 'x-steward-token': server.url.searchParams.get('token'), ...headers },
  });
  expect(await statusOf(post({ 'content-length': LIMITS.requestBytes + 1 }), (request) => request.flushHeaders())).toBe(
    413,
  );
  expect(await statusOf(post({}), (request) => request.write(Buffer.alloc(LIMITS.requestBytes + 1)))).toBe(413);
});

test.each([
  ['files.read', { root: 5 }, 'invalid'],
  ['files.read', undefined, 'invalid'],
  ['constructor', {}, 'missing'],
])('%s with %j gets an error, and the server keeps running', async (name, input, kind) => {
  expect(await (await server.post(`/api/${name}`, input)).json()).toMatchObject({ error: { kind } });
});

test('the error for a port in use names the port', async () => {
  expect(await box.run(['open', '--no-browser', '--port', server.url.port])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is in use'),
  });
});
