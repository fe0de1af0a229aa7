// The whole backend as one request handler. Electron serves it on its own URL scheme, and `steward open` on loopback.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { TOKEN_HEADER, type ShellCalls } from '../../../shared/base/desktop-shell.ts';
import { toProblem, type Problem } from '../../../shared/base/errors.ts';
import { formatMegabytes, LIMITS } from '../../../shared/base/limits.ts';
import type { LocalSystem } from '../../platform/context.ts';
import { CoreThread } from './core-thread.ts';
import { ShellEventQueue } from './events.ts';

/** What only the desktop app can do. The page calls `flushed` once its drafts are stored, and `opened` once a project is open. */
interface DesktopShell {
  pickFolder(title: string): Promise<string | undefined>;
  /** The page has loaded, and receives every event from now on. */
  onPageLoaded(): void;
  flushed(): void;
  opened(): void;
  raise(): void;
}

export interface BackendOptions {
  readonly system: LocalSystem;
  readonly workerFile: string;
  readonly assetsFolder: string;
  readonly folder?: string | undefined;
  readonly desktop?: DesktopShell;
}

export interface Backend {
  readonly handle: (request: Request) => Promise<Response>;
  /** New at each launch. The page gets it in its first URL. */
  readonly token: string;
  readonly events: ShellEventQueue;
  readonly core: CoreThread;
}

const HEADERS = {
  // The page shows text that agents wrote. That text must not run scripts or fetch from other sites.
  'content-security-policy':
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const CONTENT_TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.woff2', 'font/woff2'],
]);

/** The build puts all assets in one flat folder, so no other kind of path is allowed to reach the disk. */
const ASSET_PATH = /^\/assets\/\w[\w.-]*$/;

async function serveAsset(folder: string, pathname: string): Promise<Response | undefined> {
  const file = pathname === '/' ? 'index.html' : ASSET_PATH.test(pathname) ? pathname : '';
  const type = CONTENT_TYPES.get(path.extname(file));
  const body = type && (await fs.readFile(path.join(folder, file)).catch(() => undefined));
  return type && body ? new Response(new Uint8Array(body), { headers: { 'content-type': type } }) : undefined;
}

const jsonResponse = (text: string, status: number): Response =>
  new Response(text, { status, headers: { 'content-type': 'application/json' } });
export const errorResponse = (status: number, error: Problem): Response =>
  jsonResponse(JSON.stringify({ error }), status);

/** Stops reading and returns undefined as soon as the body is over the size limit. */
async function readRequestBody(request: Request): Promise<string | undefined> {
  if (Number(request.headers.get('content-length')) > LIMITS.requestBytes) return undefined;
  const reader = request.body?.getReader();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    if ((bytes += part.value.length) > LIMITS.requestBytes) return undefined;
    chunks.push(part.value);
  }
  return Buffer.concat(chunks).toString();
}

export function createBackend({ system, workerFile, assetsFolder, folder, desktop }: BackendOptions): Backend {
  const token = randomBytes(24).toString('base64url');
  const events = new ShellEventQueue();
  const core = new CoreThread(workerFile, system, (message) => events.emit({ type: 'progress', message }));

  function hasToken(request: Request): boolean {
    const sentToken = Buffer.from(request.headers.get(TOKEN_HEADER) ?? '');
    return sentToken.length === token.length && timingSafeEqual(sentToken, Buffer.from(token));
  }

  async function shellCall(
    name: string,
    input: { cursor?: unknown; title?: unknown },
  ): Promise<ShellCalls[keyof ShellCalls]['result'] | undefined> {
    if (name === 'hello') {
      const { cursor } = events;
      desktop?.onPageLoaded();
      return { desktop: desktop !== undefined, folder, cursor };
    }
    if (name === 'events') return events.after(Number(input.cursor) || 0);
    if (name === 'pickFolder') return { folder: await desktop?.pickFolder(String(input.title)) };
    if (name !== 'flushed' && name !== 'opened' && name !== 'raise') return undefined;
    desktop?.[name]();
    return {};
  }

  async function route(request: Request): Promise<Response | undefined> {
    const { pathname } = new URL(request.url);
    if (request.method === 'GET') return serveAsset(assetsFolder, pathname);
    const [, area, name] = /^\/(api|shell)\/([\w.]+)$/.exec(pathname) ?? [];
    if (request.method !== 'POST' || !name) return undefined;
    if (!hasToken(request))
      return errorResponse(403, {
        kind: 'refused',
        message: 'This page is from a different run of Steward.',
        next: 'Open the address that `steward open` printed. Your drafts are kept.',
      });
    const body = await readRequestBody(request);
    if (body === undefined) {
      const message = `The request is over ${formatMegabytes(LIMITS.requestBytes)}.`;
      return errorResponse(413, { kind: 'limit', message, next: 'Split the file into smaller ones.' });
    }
    if (area === 'shell') {
      const result = await shellCall(name, { ...(JSON.parse(body) as object) });
      return result && jsonResponse(JSON.stringify({ result }), 200);
    }
    const answer = await core.call(name, body);
    return jsonResponse(answer.json, answer.failed ? 400 : 200);
  }

  async function handle(request: Request): Promise<Response> {
    const response =
      (await route(request).catch((error: unknown) => errorResponse(500, toProblem(error)))) ??
      errorResponse(404, {
        kind: 'missing',
        message: 'There is nothing at this address.',
        next: 'Open the address that `steward open` printed.',
      });
    for (const [name, value] of Object.entries(HEADERS)) response.headers.set(name, value);
    return response;
  }

  return { handle, token, events, core };
}
