// Runs one eval once. The time limit covers all of its commands together.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { durationWords } from '../../../shared/base/text/time.ts';
import { squeeze } from '../../../shared/base/text/wording.ts';
import { hasNonce, NONCE, QUESTION, timeoutMs, type Eval } from '../../../shared/documents/evals/eval.ts';
import type { Machine } from '../../platform/context.ts';
import { explain } from '../../platform/disk/errors.ts';
import { readText } from '../../platform/disk/folder.ts';
import { runProgram, type Exit } from '../../platform/disk/program.ts';
import { checkOf } from './schema.ts';

const MOST_BYTES = 1024 * 1024;
const LONGEST_PAUSE_MS = 5_000;

export interface Outcome {
  /** Why the eval failed. Absent if it passed. */
  readonly cause?: string | undefined;
  readonly output: string;
}

/** Ignores case and spacing, which vary in a model's answers. Numbers must match whole: 25 is not in 2025, 1.25 or 25,000. */
function says(output: string, words: string): boolean {
  const [text, wanted] = [output, words].map((each) => squeeze(each).toLowerCase().normalize()) as [string, string];
  const [startsAsFigure, endsAsFigure] = [/^\d/.test(wanted), /\d$/.test(wanted)];
  for (let at = text.indexOf(wanted); at !== -1 && at < text.length; at = text.indexOf(wanted, at + 1)) {
    const [before, after] = [text.slice(Math.max(0, at - 2), at), text.slice(at + wanted.length).slice(0, 2)];
    if (!(startsAsFigure && /\d[.,]?$/.test(before)) && !(endsAsFigure && /^[.,]?\d/.test(after))) return true;
  }
  return false;
}

class Trial {
  readonly #nonce = `steward-${randomBytes(8).toString('hex')}`;
  readonly #deadline: number;

  constructor(
    private readonly machine: Machine,
    private readonly workspace: string,
    private readonly it: Eval,
  ) {
    this.#deadline = performance.now() + timeoutMs(it);
  }

  get #left(): number {
    return this.#deadline - performance.now();
  }

  async #run(command: readonly string[], input?: string): Promise<Outcome> {
    const words = command.map((word) =>
      word.replaceAll(QUESTION, () => this.it.question ?? QUESTION).replaceAll(NONCE, this.#nonce),
    );
    const { kind, output, said, code } = await runProgram(this.machine.environment, words, {
      ms: this.#left,
      cwd: this.workspace,
      input,
      mostBytes: MOST_BYTES,
    });
    const causes: Record<Exit['kind'], string | undefined> = {
      done: undefined,
      failed: code === null ? 'was killed' : `exited with ${code}`,
      late: `timed out after ${durationWords(timeoutMs(this.it))}, and was stopped`,
      flooded: 'printed more than 1 MB, and was stopped',
      missing: 'is not installed, or not on the PATH',
      refused:
        process.platform === 'win32'
          ? 'cannot be run: it must be an .exe, or a command that npm installed'
          : 'cannot be run',
    };
    return kind === 'done' ? { output } : { output: `${said}\n${output}`, cause: `${command[0]} ${causes[kind]}.` };
  }

  /** Polls at growing intervals until the output contains the nonce. */
  async #receive(command: readonly string[]): Promise<Outcome> {
    let last: Outcome = { output: '' };
    for (let pause = 100; this.#left > 0; pause = Math.min(LONGEST_PAUSE_MS, pause * 2)) {
      const outcome = await this.#run(command);
      if (!outcome.cause && outcome.output.includes(this.#nonce)) return outcome;
      if (this.#left > 0) last = outcome;
      await sleep(Math.max(0, Math.min(pause, this.#left)));
    }
    return {
      ...last,
      cause: `A test message was sent, and had not arrived after ${durationWords(timeoutMs(this.it))}.${last.cause ? ` ${last.cause}` : ''}`,
    };
  }

  async #output(): Promise<Outcome> {
    const { run = [], file, question, receive } = this.it;
    if (file !== undefined) {
      const output = readText(this.workspace, file);
      return output === undefined ? { output: '', cause: `${file} does not exist.` } : { output };
    }
    const outcome = await this.#run(
      question && !run.some((word) => word.includes(QUESTION)) ? [...run, QUESTION] : run,
    );
    if (outcome.cause || !hasNonce(this.it)) return outcome;
    if (receive) return this.#receive(receive);
    return outcome.output.includes(this.#nonce)
      ? outcome
      : { ...outcome, cause: 'A test message was sent, and did not come back.' };
  }

  async outcome(): Promise<Outcome> {
    const { expect = [], forbid = [], schema, validate, file } = this.it;
    const { output, cause: failure } = await this.#output();
    const [lacking, forbidden] = [
      expect.find((words) => !says(output, words)),
      forbid.find((words) => says(output, words)),
    ];
    const cause =
      failure ??
      (lacking && `“${lacking}” is not in ${file ?? 'its output'}.`) ??
      (forbidden && `“${forbidden}” is in ${file ?? 'its output'}, and is forbidden.`) ??
      (schema && (await checkOf(schema))(output));
    if (cause ?? !validate) return { output, cause };
    const validated = await this.#run(validate ?? [], output);
    return { ...validated, cause: validated.cause && `Its validator did not accept the output: ${validated.cause}` };
  }
}

/** Never throws, so an error fails this eval and the others still run. */
export const trialOf = (machine: Machine, workspace: string, it: Eval): Promise<Outcome> =>
  new Trial(machine, workspace, it)
    .outcome()
    .catch((error: unknown) => ({ output: '', cause: explain(error).message }));
