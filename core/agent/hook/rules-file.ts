import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { inMegabytes, LIMITS } from '../../../shared/base/limits.ts';
import type { Rule } from '../../../shared/documents/constraints/constraint.ts';
import { mistakeNote } from '../../../shared/documents/outline.ts';
import { checkConstraints, rulesFor } from '../../../shared/documents/preflight/check-constraints.ts';
import { decode } from '../../platform/disk/codec.ts';

/** Reads the rules from a constraints.md that the user names. Without an agent, returns the rules of all agents. */
export function rulesInFile(file: string, agent: string | undefined): Rule[] {
  const stats = fs.statSync(file);
  if (!stats.isFile() || stats.size > LIMITS.fileBytes)
    throw new StewardError(
      'invalid',
      `${file} is not a file of at most ${inMegabytes(LIMITS.fileBytes)}.`,
      'Give the path of a constraints.md.',
    );
  const { constraints, mistakes } = checkConstraints(decode(fs.readFileSync(file)));
  if (mistakes.length > 0)
    throw new StewardError(
      'invalid',
      mistakes.map((mistake) => mistakeNote(file, mistake)).join('\n'),
      'Mend that. Nothing was checked.',
    );
  return rulesFor(constraints, agent);
}
