// The thread that runs the core for the desktop app and the browser mode, so that git and scans never block a window.
import { parentPort, workerData } from 'node:worker_threads';
import { assertDefined } from '../../../shared/base/errors.ts';
import type { Context, LocalSystem } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { dispatch } from '../commands/table.ts';
import type { WorkerCall, WorkerMessage } from './core-thread.ts';

const port = assertDefined(parentPort);
const post = (message: WorkerMessage): void => port.postMessage(message);
const context: Context = {
  ...(workerData as LocalSystem),
  now: () => new Date(),
  progress: (progress) => post({ progress }),
};

port.on('message', ({ id, name, json }: WorkerCall) => {
  // Invalid JSON becomes undefined, which no command's schema accepts.
  const input = tryOrUndefined((): unknown => JSON.parse(json));
  void dispatch(context, name, input).then((reply) =>
    post({ id, failed: 'error' in reply, json: JSON.stringify(reply) }),
  );
});
