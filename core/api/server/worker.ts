// The thread that runs the core for both shells, so that git and scans never block a window.
import { parentPort, workerData } from 'node:worker_threads';
import { sure } from '../../../shared/base/errors.ts';
import type { Context, Machine } from '../../platform/context.ts';
import { dispatch } from '../commands/table.ts';
import type { Call, WorkerMessage } from './core-thread.ts';

const port = sure(parentPort);
const post = (message: WorkerMessage): void => port.postMessage(message);
const context: Context = {
  ...(workerData as Machine),
  now: () => new Date(),
  progress: (progress) => post({ progress }),
};

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined; // which no command's schema accepts
  }
}

port.on('message', ({ id, name, json }: Call) => {
  void dispatch(context, name, parsed(json)).then((reply) =>
    post({ id, failed: 'error' in reply, json: JSON.stringify(reply) }),
  );
});
