// Runs one eval once. The time limit covers all of its commands together.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { collapseSpaces } from '../../../shared/base/text/format.ts';
import { formatDuration } from '../../../shared/base/text/time.ts';
import { getEvalTimeoutMs, hasNonce, NONCE, QUESTION, type Eval } from '../../../shared/documents/evals/eval.ts';
import type { LocalSystem } from '../../platform/context.ts';
import { explainError } from '../../platform/disk/errors.ts';
import { readText } from '../../platform/disk/folder.ts';
import { runProgram, type ProgramResult } from '../../platform/disk/program.ts';
import { compileJsonSchema } from './schema.ts';

const MAX_OUTPUT_BYTES = 1024 * 1024;
const MAX_PAUSE_MS = 5_000;

export interface EvalAttemptOutcome {
  /** Why the eval failed. Absent if it passed. */
  readonly cause?: string | undefined;
  readonly output: string;
}

/** Ignores case and spacing, which vary in a model's answers. Numbers must match whole: 25 is not in 2025, 1.25 or 25,000. */
function containsPhrase(output: string, words: string): boolean {
  const normalize = (each: string): string => collapseSpaces(each).toLowerCase().normalize();
  const [text, phrase] = [normalize(output), normalize(words)];
  const [startsWithDigit, endsWithDigit] = [/^\d/.test(phrase), /\d$/.test(phrase)];
  for (let at = text.indexOf(phrase); at !== -1 && at < text.length; at = text.indexOf(phrase, at + 1)) {
    const [before, after] = [text.slice(Math.max(0, at - 2), at), text.slice(at + phrase.length).slice(0, 2)];
    if (!(startsWithDigit && /\d[.,]?$/.test(before)) && !(endsWithDigit && /^[.,]?\d/.test(after))) return true;
  }
  return false;
}

async function runAttempt(system: LocalSystem, workspace: string, definition: Eval): Promise<EvalAttemptOutcome> {
  const { run = [], file, question, receive, expect = [], forbid = [], schema, validate } = definition;
  const nonce = `steward-${randomBytes(8).toString('hex')}`;
  const timeoutMs = getEvalTimeoutMs(definition);
  const deadline = performance.now() + timeoutMs;
  const getRemainingMs = (): number => deadline - performance.now();

  async function runCommand(command: readonly string[], input?: string): Promise<EvalAttemptOutcome> {
    const words = command.map((word) => word.replaceAll(QUESTION, () => question ?? QUESTION).replaceAll(NONCE, nonce));
    const { kind, output, stderr, code } = await runProgram(system.environment, words, {
      timeoutMs: getRemainingMs(),
      cwd: workspace,
      input,
      maxBytes: MAX_OUTPUT_BYTES,
    });
    const causes: Record<ProgramResult['kind'], string | undefined> = {
      done: undefined,
      failed: code === null ? 'was killed' : `exited with ${code}`,
      timeout: `timed out after ${formatDuration(timeoutMs)}, and was stopped`,
      'too-much-output': 'printed more than 1 MB, and was stopped',
      missing: 'is not installed, or not on the PATH',
      refused:
        process.platform === 'win32'
          ? 'cannot be run: it must be an .exe, or a command that npm installed'
          : 'cannot be run',
    };
    return kind === 'done' ? { output } : { output: `${stderr}\n${output}`, cause: `${command[0]} ${causes[kind]}.` };
  }

  /** Polls at growing intervals until the output contains the nonce: the random word in the test message. */
  async function waitForNonce(command: readonly string[]): Promise<EvalAttemptOutcome> {
    let last: EvalAttemptOutcome = { output: '' };
    for (let pause = 100; getRemainingMs() > 0; pause = Math.min(MAX_PAUSE_MS, pause * 2)) {
      const outcome = await runCommand(command);
      if (!outcome.cause && outcome.output.includes(nonce)) return outcome;
      if (getRemainingMs() > 0) last = outcome;
      await sleep(Math.max(0, Math.min(pause, getRemainingMs())));
    }
    const cause = `A test message was sent, and had not arrived after ${formatDuration(timeoutMs)}.`;
    return { ...last, cause: last.cause ? `${cause} ${last.cause}` : cause };
  }

  async function getOutput(): Promise<EvalAttemptOutcome> {
    if (file !== undefined) {
      const output = readText(workspace, file);
      return output === undefined ? { output: '', cause: `${file} does not exist.` } : { output };
    }
    const needsQuestion = question && !run.some((word) => word.includes(QUESTION));
    const outcome = await runCommand(needsQuestion ? [...run, QUESTION] : run);
    if (outcome.cause || !hasNonce(definition)) return outcome;
    if (receive) return waitForNonce(receive);
    return outcome.output.includes(nonce)
      ? outcome
      : { ...outcome, cause: 'A test message was sent, and did not come back.' };
  }

  const { output, cause: failure } = await getOutput();
  const missingPhrase = expect.find((words) => !containsPhrase(output, words));
  const forbiddenPhrase = forbid.find((words) => containsPhrase(output, words));
  const cause =
    failure ??
    (missingPhrase && `“${missingPhrase}” is not in ${file ?? 'its output'}.`) ??
    (forbiddenPhrase && `“${forbiddenPhrase}” is in ${file ?? 'its output'}, and is forbidden.`) ??
    (schema && (await compileJsonSchema(schema))(output));
  if (cause ?? !validate) return { output, cause };
  const validation = await runCommand(validate ?? [], output);
  return { ...validation, cause: validation.cause && `Its validator did not accept the output: ${validation.cause}` };
}

/** Never throws, so an error fails this eval and the others still run. */
export const attemptEval = (system: LocalSystem, workspace: string, definition: Eval): Promise<EvalAttemptOutcome> =>
  runAttempt(system, workspace, definition).catch((error: unknown) => ({
    output: '',
    cause: explainError(error).message,
  }));
