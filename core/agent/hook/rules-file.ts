import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatMegabytes, LIMITS } from '../../../shared/base/limits.ts';
import type { BaseConstraint } from '../../../shared/documents/constraints/constraint.ts';
import { formatMistake } from '../../../shared/documents/outline.ts';
import {
  getEnforcedConstraints,
  validateConstraints,
} from '../../../shared/documents/preflight/validate-constraints.ts';
import { decodeText } from '../../platform/disk/codec.ts';

/** Reads a constraints.md that the user names. Without an agent, returns the constraints of all agents. */
export function readRulesFile(file: string, agent: string | undefined): BaseConstraint[] {
  const stats = fs.statSync(file);
  if (!stats.isFile() || stats.size > LIMITS.fileBytes)
    throw new StewardError(
      'invalid',
      `${file} is not a file, or is larger than ${formatMegabytes(LIMITS.fileBytes)}.`,
      'Give the path of a constraints.md.',
    );
  const { constraints, mistakes } = validateConstraints(decodeText(fs.readFileSync(file)));
  if (mistakes.length > 0)
    throw new StewardError(
      'invalid',
      mistakes.map((mistake) => formatMistake(file, mistake)).join('\n'),
      'Fix the file. The action was not checked.',
    );
  return getEnforcedConstraints(constraints, agent);
}
