// Serves the app to a browser, on loopback.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { createBackend, errorResponse } from '../../../core/api/server/handler.ts';
import type { LocalSystem } from '../../../core/platform/context.ts';
import { getErrorCode } from '../../../core/platform/disk/errors.ts';
import { StewardError } from '../../../shared/base/errors.ts';

const LOOPBACK = '127.0.0.1';

/** Returns the address to open, including the token. */
export async function serveApp(
  { stateFolder, userHome, programFolders, program, remoteToken, environment }: LocalSystem,
  port: number,
  folder: string | undefined,
  proxy?: string,
): Promise<string> {
  const workerFile = path.join(__dirname, 'worker.cjs');
  const assetsFolder = path.join(__dirname, 'ui');
  if (![workerFile, assetsFolder].every((file) => fs.existsSync(file))) {
    throw new StewardError(
      'missing',
      `The app’s files are missing from ${__dirname}.`,
      'Copy the whole dist folder, or install the package. The other commands work without it.',
    );
  }
  const backend = createBackend({
    system: { stateFolder, userHome, programFolders, program, remoteToken, environment },
    workerFile,
    assetsFolder,
    folder,
  });

  const server = http.createServer();
  const getPort = (): number => (server.address() as AddressInfo).port;
  // Stops DNS rebinding: a web page can point its own name at loopback, but cannot make the browser send our Host.
  const isAllowedHost = (host: string | null): boolean =>
    host === proxy?.toLowerCase() || [LOOPBACK, 'localhost'].some((name) => host === `${name}:${getPort()}`);
  const listener = getRequestListener(
    (request) =>
      isAllowedHost(request.headers.get('host'))
        ? backend.handle(request)
        : errorResponse(403, {
            kind: 'refused',
            message: 'Steward accepts requests only at its own address.',
            next: 'Open the address that `steward open` printed.',
          }),
    { overrideGlobalObjects: false },
  );
  server.on('request', (request, response) => void listener(request, response));

  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const cause =
      getErrorCode(error) === 'EADDRINUSE'
        ? 'is in use, perhaps by another Steward'
        : `cannot be used (${getErrorCode(error)})`;
    throw new StewardError('busy', `Port ${port} ${cause}.`, 'Free that port, or choose another with --port.');
  }
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => void backend.core.stop().then(() => process.exit()));
  return `http://${LOOPBACK}:${getPort()}/?token=${backend.token}`;
}
