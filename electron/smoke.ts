// `--smoke` starts the app as usual, checks what only a real Electron can show, prints the result and exits.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { app } from 'electron';
import type { Backend } from '../core/api/server/handler.ts';
import { tryOrUndefined } from '../core/platform/disk/errors.ts';
import { getErrorMessage } from '../shared/base/errors.ts';
import type { MainWindow } from './window.ts';

const TIMEOUT_MS = 30_000;

const PAGE_CHECK_SCRIPT = `new Promise((resolve) => {
  const request = indexedDB.open('smoke');
  request.onerror = () => resolve('drafts cannot be stored');
  request.onsuccess = () => resolve(document.getElementById('root').hasChildNodes() ? '' : 'the page is blank');
})`;

export class SmokeTest {
  /** A temporary folder, so that the test changes none of the user's data, and a running app does not take over the launch. */
  readonly stateFolder = fs.mkdtempSync(path.join(os.tmpdir(), 'steward-smoke-'));
  readonly #timer = setTimeout(() => this.fail('the page or the core did not answer in time'), TIMEOUT_MS);

  #end(code: number, message: string): void {
    clearTimeout(this.#timer);
    console.log(message);
    // Windows cannot remove files that Chromium still has open.
    tryOrUndefined(() => fs.rmSync(this.stateFolder, { recursive: true }));
    app.exit(code);
  }

  fail(cause: unknown): void {
    this.#end(1, `The smoke test failed: ${getErrorMessage(cause)}`);
  }

  /** Call this after the page's first request, which shows that its scripts run and reach the backend. */
  async check({ core }: Backend, window: MainWindow): Promise<void> {
    try {
      const answer = await core.call('project.start', '{}');
      await core.stop();
      const fault = answer.failed ? answer.json : await window.evaluate(PAGE_CHECK_SCRIPT);
      if (fault === '') this.#end(0, `The smoke test passed on Electron ${process.versions.electron}.`);
      else this.fail(fault);
    } catch (error) {
      this.fail(error);
    }
  }
}
