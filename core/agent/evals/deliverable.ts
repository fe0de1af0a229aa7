// Checks on the agent's machine that a claimed task's deliverable exists and is new work.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isSameTitle } from '../../../shared/base/text/format.ts';
import { isBlank } from '../../../shared/base/text/lines.ts';
import { findEvalResult, getEvalVersion, type Eval, type EvalResult } from '../../../shared/documents/evals/eval.ts';
import type {
  DeliverableBaseline,
  DeliverableVerification,
  Task,
  TaskProgress,
} from '../../../shared/documents/tasks/task.ts';
import { encodeText } from '../../platform/disk/codec.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isWithin } from '../../platform/disk/folder.ts';

/** A larger file is assumed not to be blank. */
const MAX_BLANK_FILE_BYTES = 4_096;
/** A larger file is identified by its size and modification time. */
const MAX_HASHED_BYTES = 16_000_000;
const MAX_HASHES = 8;

export interface DeliverableContext {
  /** The folders that a relative path is resolved against. */
  readonly folders: readonly string[];
  /** The texts that sync is about to write, by absolute path. */
  readonly writes: ReadonlyMap<string, string>;
  readonly evals: readonly Eval[];
  readonly results: readonly EvalResult[];
}

const EVAL_PREFIX = /^eval(?::\s*|\s+)/i;

export const hasEvalPrefix = (deliverable: string): boolean => /^eval:/i.test(deliverable);

export const findEvalByName = (deliverable: string, evals: readonly Eval[]): Eval | undefined =>
  evals.find(({ name }) => isSameTitle(name, deliverable.replace(EVAL_PREFIX, '')));

/** Also finds an eval that was renamed in steward.yaml, by the hash of its definition. */
export const findDeliverableEval = (
  deliverable: string,
  baseline: DeliverableBaseline | undefined,
  evals: readonly Eval[],
): Eval | undefined =>
  findEvalByName(deliverable, evals) ??
  evals.find((each) => baseline?.deliverable === deliverable && baseline.hashes.includes(getEvalVersion(each)));

type Claim = Pick<TaskProgress, 'basis' | 'time' | 'baseline'>;

/** An eval run lists the claims that were made before it, because clocks cannot be trusted to show the order. */
export const getClaimId = ({ basis, time }: Claim): string => `${basis} ${time}`;

const hashData = (data: Uint8Array | string): string => createHash('sha256').update(data).digest('hex').slice(0, 16);

function getFileStamp(file: string): string {
  const { size, mtimeMs } = fs.lstatSync(file);
  return `${size} ${mtimeMs}`;
}

/** Returns undefined if the path does not exist. */
const fingerprintPath = (file: string): string | undefined =>
  tryOrUndefined(() => {
    const stats = fs.statSync(file);
    if (!stats.isDirectory())
      return hashData(stats.isFile() && stats.size <= MAX_HASHED_BYTES ? fs.readFileSync(file) : getFileStamp(file));
    const names = fs.readdirSync(file, { recursive: true, encoding: 'utf8' }).toSorted();
    return hashData(names.map((name) => `${name} ${getFileStamp(path.join(file, name))}`).join('\n'));
  });

const parseDeliverablePath = (deliverable: string): string =>
  /^\[[^\]]*\]\((.+)\)$/.exec(deliverable)?.[1] ?? deliverable;

function resolveDeliverable(deliverable: string, folders: readonly string[]): string[] {
  const resolve = (folder: string): string => path.resolve(folder, parseDeliverablePath(deliverable));
  return [...new Set(folders.filter((folder) => isWithin(folder, resolve(folder))).map(resolve))];
}

/** A baseline is the deliverable's hashes from before the work. None is taken of existing files if the agent may have started already. */
export function updateBaseline(
  { deliverable, updated }: Task,
  previous: DeliverableBaseline | undefined,
  isUntouched: boolean,
  { folders, writes, evals }: DeliverableContext,
): DeliverableBaseline | undefined {
  if (deliverable === undefined) return undefined;
  const namedEval = findEvalByName(deliverable, evals);
  const existing = previous?.deliverable === deliverable ? previous : undefined;
  if (namedEval) return { updated, ...existing, deliverable, hashes: [getEvalVersion(namedEval)] };
  const files = resolveDeliverable(deliverable, folders);
  const hashes = existing?.hashes ?? files.flatMap((file) => fingerprintPath(file) ?? []);
  if (!existing && !isUntouched && hashes.length > 0) return previous;
  // If a deployment writes to a file that the agent has not changed, the new text is not the agent's work.
  const deployedHashes = files.flatMap((file) => {
    const text = writes.get(file);
    const hash = text === undefined ? undefined : fingerprintPath(file);
    return text !== undefined && (hash === undefined || hashes.includes(hash)) ? hashData(encodeText(text)) : [];
  });
  return { updated, ...existing, deliverable, hashes: [...new Set([...hashes, ...deployedHashes])].slice(-MAX_HASHES) };
}

type CheckOutcome = [outcome: DeliverableVerification['outcome'], cause: string];

function verifyEval({ name }: Eval, result: EvalResult | undefined, claim: Claim): CheckOutcome {
  if (!result?.claims?.includes(getClaimId(claim)))
    return ['pending', `The eval “${name}” has not run since the task was claimed.`];
  return result.passed
    ? ['verified', `The eval “${name}” passed.`]
    : ['lacking', `The eval “${name}” fails. ${result.cause}`];
}

function hasContent(file: string): boolean {
  const stats = fs.statSync(file);
  return stats.isDirectory()
    ? fs.readdirSync(file).length > 0
    : stats.isFile() && (stats.size > MAX_BLANK_FILE_BYTES || !isBlank(fs.readFileSync(file, 'utf8')));
}

function verifyFile(deliverable: string, { baseline }: Claim, folders: readonly string[]): CheckOutcome {
  const [name, files] = [parseDeliverablePath(deliverable), resolveDeliverable(deliverable, folders)];
  const nonEmpty = files.filter((file) => tryOrUndefined(() => hasContent(file)));
  if (nonEmpty.length > 0) {
    const hashes = nonEmpty.flatMap((file) => fingerprintPath(file) ?? []);
    if (baseline?.deliverable !== deliverable || hashes.length === 0)
      return ['unknown', `${name} exists, but Steward cannot tell whether it has changed since the task was assigned.`];
    return hashes.some((hash) => !baseline.hashes.includes(hash))
      ? ['verified', `${name} exists.`]
      : ['lacking', `${name} has not changed since the task was assigned or reopened.`];
  }
  if (files.some((file) => fs.existsSync(file))) return ['lacking', `${name} is empty.`];
  const isPath = files.length > 0 && !/:\/\/|^~/.test(name) && /^\S+\/\S*$|\.\w{1,8}$/.test(name);
  return isPath && !hasEvalPrefix(name)
    ? ['lacking', `${name} does not exist.`]
    : ['unknown', 'Its deliverable is neither a file in the workspace nor one of the agent’s evals.'];
}

export function verifyDeliverable(
  deliverable: string,
  claim: Claim,
  { folders, evals, results }: DeliverableContext,
): DeliverableVerification {
  const namedEval = findDeliverableEval(deliverable, claim.baseline, evals);
  const [outcome, cause] = namedEval
    ? verifyEval(namedEval, findEvalResult(namedEval, results), claim)
    : verifyFile(deliverable, claim, folders);
  return { deliverable, outcome, cause };
}
