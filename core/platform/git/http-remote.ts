import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import git, { Errors, type GitHttpRequest, type HttpClient } from 'isomorphic-git';
import { getErrorMessage, StewardError } from '../../../shared/base/errors.ts';
import type { LocalSystem } from '../context.ts';
import { getErrorCode } from '../disk/errors.ts';
import { askCredentialHelper, getTokenCredential, normalizeRemoteUrl, type Credential } from './credentials.ts';
import { DIGEST_BYTES, type Oid } from './formats.ts';
import { createBranchMovedError, createRemoteError, getBranchRef, RemoteTimeoutError, type Remote } from './remote.ts';
import type { GitStore } from './store.ts';

/** Listing refs (GET) is fast. Sending or receiving a large history (POST) takes longer. */
const TIMEOUT_MS = { GET: 20_000, POST: 600_000 };

async function sendRequest(url: string, headers: Record<string, string>, body?: Uint8Array): Promise<Response> {
  const method = body ? 'POST' : 'GET';
  const timeoutMs = TIMEOUT_MS[method];
  return fetch(url, { method, headers, body: body && new Uint8Array(body), signal: AbortSignal.timeout(timeoutMs) });
}

/** Reads each reply completely first, because isomorphic-git's own client treats a truncated stream as finished. */
const httpClient: HttpClient = {
  async request({ url, headers = {}, body }: GitHttpRequest) {
    const response = await sendRequest(url, headers, body && (await buffer(body)));
    return {
      url: response.url,
      statusCode: response.status,
      statusMessage: response.statusText,
      headers: Object.fromEntries(response.headers),
      body: Readable.from([new Uint8Array(await response.arrayBuffer())]).iterator(),
    };
  },
};

function createHttpError(url: string, status: number): StewardError {
  if (status === 401 || status === 403)
    return createRemoteError(
      url,
      `refused access (HTTP ${status})`,
      `Provide a token with read and write access: in the app, with \`steward token ${url}\`, or in STEWARD_REMOTE_TOKEN. A git credential helper works too.`,
    );
  const next = status === 404 ? 'Check the address, and that the repository exists.' : 'Try again later.';
  return createRemoteError(url, `answered with HTTP ${status}`, next);
}

function toRemoteError(error: unknown, url: string, branch = '', serverOutput = ''): unknown {
  const remote = (cause: string, next: string): StewardError => createRemoteError(url, cause, next);
  if (error instanceof StewardError || (error instanceof Error && 'syscall' in error)) return error;
  if (error instanceof Errors.HttpError) return createHttpError(url, error.data.statusCode);
  if (error instanceof Errors.PushRejectedError) return createBranchMovedError(branch);
  if (error instanceof Errors.SmartHttpError)
    return remote('did not answer like a git server', 'Check the address: it may lead to a web page or a login.');
  if (error instanceof Errors.GitPushError) {
    const reasons = Object.values(error.data.result.refs).map((ref) => ref.error);
    if (/failed to update ref|fetch first|non-fast-forward|cannot lock/.test(reasons.join()))
      return createBranchMovedError(branch);
    return remote(
      `refused "${branch}": ${[serverOutput.trim(), ...reasons].filter(Boolean).join('; ')}`,
      'Allow pushes to that branch there, then try again.',
    );
  }
  if (error instanceof Error && error.name === 'TimeoutError') return new RemoteTimeoutError(url);
  const inner = error instanceof Error ? error.cause : undefined;
  const cause = inner ? (getErrorCode(inner) ?? getErrorMessage(inner)) : getErrorMessage(error);
  return remote(`cannot be reached (${cause})`, 'Check the address and the network, then try again.');
}

const formatPacketLine = (line: string): string => `${(line.length + 5).toString(16).padStart(4, '0')}${line}\n`;

/** The pack that follows the server's ACK and NAK lines, checked against its own digest. */
function extractPack(reply: Buffer): Buffer {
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

const getAuthHeaders = (credential: Credential | undefined): Record<string, string> =>
  credential
    ? { authorization: `Basic ${Buffer.from(`${credential.user}:${credential.password}`).toString('base64')}` }
    : {};

export function createHttpRemote(system: LocalSystem, address: string): Remote {
  const url = normalizeRemoteUrl(address);
  let headers = getAuthHeaders(getTokenCredential(system, address));

  /** Asks git's credential helpers only after the server has answered 401. */
  async function withAuthRetry<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request();
    } catch (error) {
      const isUnauthorized = error instanceof Errors.HttpError && error.data.statusCode === 401;
      const credential = isUnauthorized && (await askCredentialHelper(system, address));
      if (!credential) throw error;
      headers = getAuthHeaders(credential);
      return request();
    }
  }

  // isomorphic-git's own fetch takes one branch or all of them, moves refs before their objects are stored,
  // and fails where the remote's HEAD names a branch that does not exist, as in a fresh `git init --bare`.
  async function download(store: GitStore, wants: readonly Oid[], haves: readonly Oid[]): Promise<void> {
    const request = [
      ...wants.map((oid, index) => formatPacketLine(`want ${oid}${index ? '' : ' ofs-delta'}`)),
      '0000',
      ...haves.map((oid) => formatPacketLine(`have ${oid}`)),
      formatPacketLine('done'),
    ];
    const types = {
      'content-type': 'application/x-git-upload-pack-request',
      accept: 'application/x-git-upload-pack-result',
    };
    const body = Buffer.from(request.join(''));
    const response = await sendRequest(`${url}/git-upload-pack`, { ...headers, ...types }, body);
    if (!response.ok) throw createHttpError(url, response.status);
    await store.addPack(extractPack(Buffer.from(await response.arrayBuffer())));
  }

  return {
    async fetch(store, branches) {
      try {
        const query = { http: httpClient, url, protocolVersion: 1 } as const;
        const listed = await withAuthRetry(() => git.listServerRefs({ ...query, headers }));
        const refs = new Map(listed.map(({ ref, oid }) => [ref, oid]));
        const tips = new Map<string, Oid>();
        const [wants, haves] = [new Set<Oid>(), new Set<Oid>()];
        for (const branch of branches) {
          const [tip, localTip] = [refs.get(getBranchRef(branch)), await store.readRef(getBranchRef(branch))];
          if (localTip) haves.add(localTip);
          if (!tip) continue;
          tips.set(branch, tip);
          ((await store.has(tip)) ? haves : wants).add(tip);
        }
        if (wants.size > 0) await download(store, [...wants], [...haves]);
        return tips;
      } catch (error) {
        throw toRemoteError(error, url);
      }
    },

    async push(store, branch, oid) {
      let serverOutput = '';
      const onMessage = (message: string): void => void (serverOutput += message);
      const target = { remote: 'steward', ref: oid, remoteRef: getBranchRef(branch) };
      try {
        await withAuthRetry(() => git.push({ ...store.repo, http: httpClient, url, headers, ...target, onMessage }));
      } catch (error) {
        throw getErrorCode(error) === 'NotFoundError'
          ? createBranchMovedError(branch)
          : toRemoteError(error, url, branch, serverOutput);
      }
    },
  };
}
