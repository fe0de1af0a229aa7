import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import git, { Errors, type GitHttpRequest, type HttpClient } from 'isomorphic-git';
import { messageOf, StewardError } from '../../../shared/base/errors.ts';
import type { Machine } from '../context.ts';
import { codeOf } from '../disk/errors.ts';
import { helperCredential, plainUrl, tokenCredential, type Credential } from './credentials.ts';
import { DIGEST_BYTES, type Oid } from './formats.ts';
import { movedOn, refOf, RemoteTimeout, type Remote } from './remote.ts';
import type { Store } from './store.ts';

const KEPT = 'Nothing was lost.';

/** Listing refs (GET) is fast. Sending or receiving a large history (POST) takes longer. */
const TIMEOUT_MS = { GET: 20_000, POST: 600_000 };

async function send(url: string, headers: Record<string, string>, body?: Uint8Array): Promise<Response> {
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

/** Reads each reply completely first, because isomorphic-git's own client treats a truncated stream as finished. */
const httpClient: HttpClient = {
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

function refusal(url: string, status: number): StewardError {
  if (status === 401 || status === 403) {
    return new StewardError(
      'remote',
      `The remote ${url} refused access (HTTP ${status}).`,
      `Give a token that may read and write there: in the app, with \`steward token ${url}\`, or in STEWARD_REMOTE_TOKEN. A git credential helper works too. ${KEPT}`,
    );
  }
  const next = status === 404 ? 'Check the address, and that the repository exists.' : 'Try again later.';
  return new StewardError('remote', `The remote ${url} answered with HTTP ${status}.`, `${next} ${KEPT}`);
}

function explained(error: unknown, url: string, branch = '', said = ''): unknown {
  const remote = (cause: string, next: string): StewardError =>
    new StewardError('remote', `The remote ${url} ${cause}.`, `${next} ${KEPT}`);
  if (error instanceof StewardError || (error instanceof Error && 'syscall' in error)) return error;
  if (error instanceof Errors.HttpError) return refusal(url, error.data.statusCode);
  if (error instanceof Errors.PushRejectedError) return movedOn(branch);
  if (error instanceof Errors.SmartHttpError)
    return remote('did not answer as a git server does', 'Check the address: it may lead to a web page or a login.');
  if (error instanceof Errors.GitPushError) {
    const reasons = Object.values(error.data.result.refs).map((ref) => ref.error);
    if (/failed to update ref|fetch first|non-fast-forward|cannot lock/.test(reasons.join())) return movedOn(branch);
    return remote(
      `refused "${branch}": ${[said.trim(), ...reasons].filter(Boolean).join('; ')}`,
      'Allow pushes to that branch there, then try again.',
    );
  }
  if (error instanceof Error && error.name === 'TimeoutError') return new RemoteTimeout(url);
  const cause =
    error instanceof Error && error.cause ? (codeOf(error.cause) ?? messageOf(error.cause)) : messageOf(error);
  return remote(`cannot be reached (${cause})`, 'Check the address and the network, then try again.');
}

const packet = (line: string): string => `${(line.length + 5).toString(16).padStart(4, '0')}${line}\n`;

/** The pack that follows the server's ACK and NAK lines, checked against its own digest. */
function packIn(reply: Buffer): Buffer {
  let at = 0;
  while (reply.toString('latin1', at, at + 4) !== 'PACK') {
    const length = Number.parseInt(reply.toString('latin1', at, at + 4), 16);
    const line = reply.toString('utf8', at + 4, at + length);
    if (Number.isNaN(length) || line.startsWith('ERR')) throw new Error(line.trim() || 'it sent no data');
    at += Math.max(length, 4);
  }
  const pack = reply.subarray(at);
  if (!createHash('sha1').update(pack.subarray(0, -DIGEST_BYTES)).digest().equals(pack.subarray(-DIGEST_BYTES)))
    throw new Error('its reply was cut short');
  return pack;
}

const headersOf = (credential: Credential | undefined): Record<string, string> =>
  credential
    ? { authorization: `Basic ${Buffer.from(`${credential.user}:${credential.password}`).toString('base64')}` }
    : {};

export function httpRemote(machine: Machine, address: string): Remote {
  const url = plainUrl(address);
  let headers = headersOf(tokenCredential(machine, address));

  /** Asks git's credential helpers only after the server has answered 401. */
  async function authorised<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request();
    } catch (error) {
      const credential =
        error instanceof Errors.HttpError && error.data.statusCode === 401
          ? await helperCredential(machine, address)
          : undefined;
      if (!credential) throw error;
      headers = headersOf(credential);
      return request();
    }
  }

  // isomorphic-git's own fetch takes one branch or all of them, moves refs before their objects are stored,
  // and fails where the remote's HEAD names a branch that does not exist, as in a fresh `git init --bare`.
  async function download(store: Store, wants: readonly Oid[], haves: readonly Oid[]): Promise<void> {
    const request = [
      ...wants.map((oid, index) => packet(`want ${oid}${index ? '' : ' ofs-delta'}`)),
      '0000',
      ...haves.map((oid) => packet(`have ${oid}`)),
      packet('done'),
    ];
    const type = {
      'content-type': 'application/x-git-upload-pack-request',
      accept: 'application/x-git-upload-pack-result',
    };
    const response = await send(`${url}/git-upload-pack`, { ...headers, ...type }, Buffer.from(request.join('')));
    if (!response.ok) throw refusal(url, response.status);
    await store.addPack(packIn(Buffer.from(await response.arrayBuffer())));
  }

  return {
    async fetch(store, branches) {
      try {
        const refs = new Map(
          (await authorised(() => git.listServerRefs({ http: httpClient, url, headers, protocolVersion: 1 }))).map(
            ({ ref, oid }) => [ref, oid],
          ),
        );
        const tips = new Map<string, Oid>();
        const [wants, haves] = [new Set<Oid>(), new Set<Oid>()];
        for (const branch of branches) {
          const [tip, own] = [refs.get(refOf(branch)), await store.readRef(refOf(branch))];
          if (own) haves.add(own);
          if (!tip) continue;
          tips.set(branch, tip);
          ((await store.has(tip)) ? haves : wants).add(tip);
        }
        if (wants.size > 0) await download(store, [...wants], [...haves]);
        return tips;
      } catch (error) {
        throw explained(error, url);
      }
    },

    async push(store, branch, oid) {
      let said = '';
      const onMessage = (message: string): void => void (said += message);
      try {
        await authorised(() =>
          git.push({
            ...store.repo,
            http: httpClient,
            url,
            headers,
            remote: 'steward',
            ref: oid,
            remoteRef: refOf(branch),
            onMessage,
          }),
        );
      } catch (error) {
        throw codeOf(error) === 'NotFoundError' ? movedOn(branch) : explained(error, url, branch, said);
      }
    },
  };
}
