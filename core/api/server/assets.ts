import fs from 'node:fs/promises';
import path from 'node:path';

const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.woff2', 'font/woff2'],
]);

/** The build puts everything in one flat folder, so no other shape of path needs to reach the disk. */
const ASSET = /^\/assets\/\w[\w.-]*$/;

export async function assetAt(folder: string, pathname: string): Promise<Response | undefined> {
  const file = pathname === '/' ? 'index.html' : ASSET.test(pathname) ? pathname : '';
  const type = TYPES.get(path.extname(file));
  const body = type && (await fs.readFile(path.join(folder, file)).catch(() => undefined));
  return type && body ? new Response(new Uint8Array(body), { headers: { 'content-type': type } }) : undefined;
}
