import { buffer } from 'node:stream/consumers';
import type { GitHttpRequest, HttpClient } from 'isomorphic-git';

/** A server answers a question about its refs at once. Packing or taking a large history takes longer. */
const TIMEOUT_MS = { GET: 20_000, POST: 600_000 };

export async function send(url: string, headers: Record<string, string>, body?: Uint8Array): Promise<Response> {
  const method = body ? 'POST' : 'GET';
  return fetch(url, {
    method,
    headers,
    body: body && new Uint8Array(body),
    signal: AbortSignal.timeout(TIMEOUT_MS[method]),
  });
}

async function* whole(chunk: Uint8Array): AsyncIterableIterator<Uint8Array> {
  yield chunk;
}

/** Reads each reply whole before isomorphic-git sees it, since its own client takes a cut stream for a finished one. */
export const httpClient: HttpClient = {
  async request({ url, headers = {}, body }: GitHttpRequest) {
    const response = await send(url, headers, body && (await buffer(body)));
    return {
      url: response.url,
      statusCode: response.status,
      statusMessage: response.statusText,
      headers: Object.fromEntries(response.headers),
      body: whole(new Uint8Array(await response.arrayBuffer())),
    };
  },
};
