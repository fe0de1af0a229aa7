import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { PROBE } from '../../shared/verify/launch.ts';
import { tried } from './reach.ts';

export const LOOPBACK = '127.0.0.1';
/** Where Anthropic's, OpenAI's and Google's APIs take a turn. */
const TURN = /(?:\/messages|\/responses|\/chat\/completions|:streamGenerateContent)(?:\?|$)/;

/** Ports that are free here, and so in a new namespace too. */
export async function freePorts(howMany: number): Promise<number[]> {
  const servers = Array.from({ length: howMany }, () => net.createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as net.AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A model that hears the turn and never answers it, so that the runtime has nothing to act on. */
export async function startMock(port: number, onTurn: (request: unknown) => void): Promise<void> {
  const server = http.createServer((request, response) => {
    const hear = (body: string): void => {
      const isTurn = TURN.test(request.url ?? '') && body.includes(PROBE);
      const parsed = isTurn ? tried((): unknown => JSON.parse(body)) : undefined;
      if (parsed === undefined) response.writeHead(404, { 'content-type': 'application/json' }).end('{}');
      else onTurn(parsed);
    };
    text(request).then(hear, () => response.destroy());
  });
  await once(server.listen(port, LOOPBACK), 'listening');
}
