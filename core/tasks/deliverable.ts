// Whether a claimed task's deliverable is there, on the agent's machine.
import fs from 'node:fs';
import path from 'node:path';
import { resultOf, type Eval, type Result } from '../../shared/evals/eval.ts';
import type { Verification } from '../../shared/tasks/task.ts';
import { isBlank } from '../../shared/text/lines.ts';
import { isSameTitle } from '../../shared/text/wording.ts';
import { orNothing } from '../disk/errors.ts';
import { isWithin } from '../disk/folder.ts';

/** A larger file is not read to see whether it is blank. */
const LONGEST_BLANK = 4_096;

export interface Grounds {
  /** Where a relative path may start. */
  readonly folders: readonly string[];
  readonly evals: readonly Eval[];
  readonly results: readonly Result[];
}

const EVAL = /^eval(?::\s*|\s+)/i;

export const evalNamedBy = (deliverable: string, evals: readonly Eval[]): Eval | undefined =>
  evals.find(({ name }) => isSameTitle(name, deliverable.replace(EVAL, '')));

type Finding = [outcome: Verification['outcome'], cause: string];

function ofEval({ name }: Eval, result: Result | undefined, claimedAt: string): Finding {
  if (!result || result.time < claimedAt) return ['pending', `The eval “${name}” has not run since.`];
  return result.passed
    ? ['verified', `The eval “${name}” passed.`]
    : ['lacking', `The eval “${name}” fails. ${result.cause}`];
}

function ofFile(written: string, folders: readonly string[]): Finding {
  const name = /^\[[^\]]*\]\((.+)\)$/.exec(written)?.[1] ?? written;
  const files = folders.flatMap((folder) =>
    isWithin(folder, path.resolve(folder, name)) ? path.resolve(folder, name) : [],
  );
  const found = files.flatMap((file) => {
    const stats = orNothing(() => fs.statSync(file));
    return stats ? { file, stats } : [];
  });
  const hasContent = ({ file, stats }: (typeof found)[number]): boolean =>
    stats.isDirectory()
      ? fs.readdirSync(file).length > 0
      : stats.isFile() && (stats.size > LONGEST_BLANK || !isBlank(fs.readFileSync(file, 'utf8')));
  if (found.some((each) => orNothing(() => hasContent(each)))) return ['verified', `${name} is there.`];
  if (found.length > 0) return ['lacking', `${name} is empty.`];
  const isPath = files.length > 0 && !/:\/\/|^~/.test(name) && /^\S+\/\S*$|\.\w{1,8}$/.test(name);
  return isPath
    ? ['lacking', `${name} does not exist.`]
    : ['unknown', 'Its deliverable is neither a file of the workspace nor one of its evals.'];
}

export function verify(deliverable: string, claimedAt: string, { folders, evals, results }: Grounds): Verification {
  const named = evalNamedBy(deliverable, evals);
  const [outcome, cause] = named ? ofEval(named, resultOf(named, results), claimedAt) : ofFile(deliverable, folders);
  return { deliverable, outcome, cause };
}
