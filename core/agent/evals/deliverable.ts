// Checks on the agent's machine that a claimed task's deliverable exists and is new work.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isBlank } from '../../../shared/base/text/lines.ts';
import { isSameTitle } from '../../../shared/base/text/wording.ts';
import { resultOf, versionOf, type Eval, type Result } from '../../../shared/documents/evals/eval.ts';
import type { Baseline, Progress, Task, Verification } from '../../../shared/documents/tasks/task.ts';
import { encode } from '../../platform/disk/codec.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { isWithin } from '../../platform/disk/folder.ts';

/** A larger file is assumed not to be blank. */
const LONGEST_BLANK = 4_096;
/** A larger file is identified by its size and modification time. */
const LONGEST_HASHED = 16_000_000;
const MOST_HASHES = 8;

export interface Grounds {
  /** The folders that a relative path is resolved against. */
  readonly folders: readonly string[];
  /** The texts that sync is about to write, by absolute path. */
  readonly writes: ReadonlyMap<string, string>;
  readonly evals: readonly Eval[];
  readonly results: readonly Result[];
}

const EVAL = /^eval(?::\s*|\s+)/i;

export const namesAnEval = (deliverable: string): boolean => /^eval:/i.test(deliverable);

export const evalNamedBy = (deliverable: string, evals: readonly Eval[]): Eval | undefined =>
  evals.find(({ name }) => isSameTitle(name, deliverable.replace(EVAL, '')));

/** Also finds an eval that was renamed in steward.yaml, by the hash of its definition. */
export const evalOf = (deliverable: string, baseline: Baseline | undefined, evals: readonly Eval[]): Eval | undefined =>
  evalNamedBy(deliverable, evals) ??
  evals.find((it) => baseline?.deliverable === deliverable && baseline.hashes.includes(versionOf(it)));

type Claim = Pick<Progress, 'basis' | 'time' | 'baseline'>;

/** An eval run lists the claims that were made before it, because clocks cannot be trusted to show the order. */
export const claimOf = ({ basis, time }: Claim): string => `${basis} ${time}`;

const hashOf = (data: Uint8Array | string): string => createHash('sha256').update(data).digest('hex').slice(0, 16);

function stampOf(file: string): string {
  const { size, mtimeMs } = fs.lstatSync(file);
  return `${size} ${mtimeMs}`;
}

/** Returns undefined if the path does not exist. */
const fingerprintOf = (file: string): string | undefined =>
  orNothing(() => {
    const stats = fs.statSync(file);
    if (!stats.isDirectory())
      return hashOf(stats.isFile() && stats.size <= LONGEST_HASHED ? fs.readFileSync(file) : stampOf(file));
    const names = fs.readdirSync(file, { recursive: true, encoding: 'utf8' }).toSorted();
    return hashOf(names.map((name) => `${name} ${stampOf(path.join(file, name))}`).join('\n'));
  });

const nameIn = (deliverable: string): string => /^\[[^\]]*\]\((.+)\)$/.exec(deliverable)?.[1] ?? deliverable;

const filesFor = (deliverable: string, folders: readonly string[]): string[] => [
  ...new Set(
    folders.flatMap((folder) => {
      const file = path.resolve(folder, nameIn(deliverable));
      return isWithin(folder, file) ? file : [];
    }),
  ),
];

/** Takes no baseline of existing files if the agent may have started work before this machine knew of the deliverable. */
export function baselineOf(
  { deliverable, updated }: Task,
  known: Baseline | undefined,
  isUntouched: boolean,
  { folders, writes, evals }: Grounds,
): Baseline | undefined {
  if (deliverable === undefined) return undefined;
  const named = evalNamedBy(deliverable, evals);
  const kept = known?.deliverable === deliverable ? known : undefined;
  if (named) return { updated, ...kept, deliverable, hashes: [versionOf(named)] };
  const files = filesFor(deliverable, folders);
  const hashes = kept?.hashes ?? files.flatMap((file) => fingerprintOf(file) ?? []);
  if (!kept && !isUntouched && hashes.length > 0) return known;
  // If a deployment writes to a file that the agent has not changed, the new text is not the agent's work.
  const deployed = files.flatMap((file) => {
    const text = writes.get(file);
    const found = text === undefined ? undefined : fingerprintOf(file);
    return text !== undefined && (found === undefined || hashes.includes(found)) ? hashOf(encode(text)) : [];
  });
  return { updated, ...kept, deliverable, hashes: [...new Set([...hashes, ...deployed])].slice(-MOST_HASHES) };
}

type Finding = [outcome: Verification['outcome'], cause: string];

function ofEval({ name }: Eval, result: Result | undefined, claim: Claim): Finding {
  if (!result?.claims?.includes(claimOf(claim))) return ['pending', `The eval “${name}” has not run since.`];
  return result.passed
    ? ['verified', `The eval “${name}” passed.`]
    : ['lacking', `The eval “${name}” fails. ${result.cause}`];
}

function hasContent(file: string): boolean {
  const stats = fs.statSync(file);
  return stats.isDirectory()
    ? fs.readdirSync(file).length > 0
    : stats.isFile() && (stats.size > LONGEST_BLANK || !isBlank(fs.readFileSync(file, 'utf8')));
}

function ofFile(deliverable: string, baseline: Baseline | undefined, folders: readonly string[]): Finding {
  const [name, files] = [nameIn(deliverable), filesFor(deliverable, folders)];
  const filled = files.filter((file) => orNothing(() => hasContent(file)));
  if (filled.length > 0) {
    const hashes = filled.flatMap((file) => fingerprintOf(file) ?? []);
    if (baseline?.deliverable !== deliverable || hashes.length === 0)
      return ['unknown', `${name} is there, but nothing tells whether it has changed since the task was given.`];
    return hashes.some((hash) => !baseline.hashes.includes(hash))
      ? ['verified', `${name} is there.`]
      : ['lacking', `${name} has not changed since the task was given or reopened.`];
  }
  if (files.some((file) => fs.existsSync(file))) return ['lacking', `${name} is empty.`];
  const isPath = files.length > 0 && !/:\/\/|^~/.test(name) && /^\S+\/\S*$|\.\w{1,8}$/.test(name);
  return isPath && !namesAnEval(name)
    ? ['lacking', `${name} does not exist.`]
    : ['unknown', 'Its deliverable is neither a file of the workspace nor one of its evals.'];
}

export function verify(deliverable: string, claim: Claim, { folders, evals, results }: Grounds): Verification {
  const named = evalOf(deliverable, claim.baseline, evals);
  const [outcome, cause] = named
    ? ofEval(named, resultOf(named, results), claim)
    : ofFile(deliverable, claim.baseline, folders);
  return { deliverable, outcome, cause };
}
