import { z } from 'zod';
import { dirname, resolve } from '../../base/paths/machine-path.ts';
import type { Host } from '../common/boot/host.ts';
import { isInside } from '../common/boot/place.ts';
import { shaped } from '../common/coding/config-file.ts';
import { readStrictly } from './json.ts';
import { TITLE, trustFileOf } from './names.ts';

const LEVELS = ['TRUST_FOLDER', 'TRUST_PARENT', 'DO_NOT_TRUST'] as const;
const rulesShape = z.record(z.string(), z.enum(LEVELS, `has a trust level other than ${LEVELS.join(', ')}`));

/** Undefined where nobody has said yet. */
export function isTrusted(host: Host, asksForTrust: boolean): boolean | undefined {
  const { GEMINI_RESTRICTED_MODE: restricted, GEMINI_CLI_TRUST_WORKSPACE: told } = host.env;
  if (restricted === 'true' || told === 'false') return false;
  if (told === 'true' || !asksForTrust) return true;

  const file = trustFileOf(host);
  // Gemini writes these paths in lower case on macOS and Windows.
  const folded = (path: string): string =>
    /^(?:[a-z]:|\/Users\/|\/Volumes\/)/i.test(host.cwd) ? path.toLowerCase() : path;
  const [longest] = Object.entries(shaped(rulesShape, readStrictly(host, file) ?? {}, TITLE, file))
    .map(([path, level]) => ({ path: resolve(host.cwd, path), level }))
    .filter(({ path, level }) => {
      const folder = level === 'TRUST_PARENT' ? dirname(path) : path;
      return isInside(folded(host.stat(folder)?.real ?? folder), folded(host.cwd));
    })
    .toSorted((a, b) => b.path.length - a.path.length);
  return longest && longest.level !== 'DO_NOT_TRUST';
}
