import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { PROBE_MESSAGE, SUBAGENT_MESSAGE } from '../../../shared/runtimes/common/verify/launch.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';

export const LOOPBACK = '127.0.0.1';
/** The endpoints for a model turn in Anthropic's, OpenAI's and Google's APIs. */
const TURN_URL = /(?:\/messages|\/responses|\/chat\/completions|:streamGenerateContent)(?:\?|$)/;

/** Ports that are free here, and therefore also in a new namespace. */
export async function findFreePorts(howMany: number): Promise<number[]> {
  const servers = Array.from({ length: howMany }, () => net.createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as net.AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/**
 * A model that receives the turn and never answers, so that the runtime has nothing to act on. `delegation` is a reply that
 * starts a subagent. If it is given, the model sends it once, and then captures the subagent's turn.
 */
export async function startMockModel(
  port: number,
  delegation: string | undefined,
  onTurn: (request: unknown) => void,
): Promise<void> {
  let unsent = delegation;
  function handle(url: string, body: string, response: http.ServerResponse): void {
    const isParent = body.includes(PROBE_MESSAGE);
    const isTurn = TURN_URL.test(url) && (isParent || body.includes(SUBAGENT_MESSAGE));
    const request = isTurn && tryOrUndefined((): unknown => JSON.parse(body));
    if (!request) response.writeHead(404, { 'content-type': 'application/json' }).end('{}');
    else if (delegation === undefined || !isParent) onTurn(request);
    else if (unsent !== undefined) {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(unsent);
      unsent = undefined;
    }
  }
  const server = http.createServer((request, response) => {
    text(request).then(
      (body) => handle(request.url ?? '', body, response),
      () => response.destroy(),
    );
  });
  await once(server.listen(port, LOOPBACK), 'listening');
}
