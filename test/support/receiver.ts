import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server on loopback. `answer` gets each request's method, path and body, and gives a status and a text. */
export async function receiver(answer) {
  const server = http.createServer((request, response) => {
    void text(request).then((body) => {
      const [status, words] = answer(request.method, request.url, body);
      response.writeHead(status, { connection: 'close' }).end(words);
    });
  });
  const start = (port) => once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => new Promise<void>((resolve) => server.close(() => resolve()));
  await start(0);
  const { port } = server.address() as { port: number };
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${port}`, stop, start: () => start(port) };
}
