import fs from 'node:fs';
import { checkConstraints, rulesFor } from '../../shared/constraints/check.ts';
import type { Rule } from '../../shared/constraints/constraint.ts';
import { StewardError } from '../../shared/errors.ts';
import { inMegabytes, LIMITS } from '../../shared/limits.ts';
import { mistakeNote } from '../../shared/text/source-lines.ts';
import { decode } from '../disk/codec.ts';

/** The rules of a constraints.md that the user names. With no agent, those of all. */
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
