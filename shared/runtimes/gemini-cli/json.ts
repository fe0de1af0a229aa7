import { z } from 'zod';
import { messageOf } from '../../base/errors.ts';
import { lineAt } from '../../base/text/lines.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import type { Host } from '../common/boot/host.ts';
import { badConfig, configText, shaped } from '../common/coding/config-file.ts';
import { TITLE } from './names.ts';

const STRING_OR_COMMENT = /"[^"\\]*(?:\\[^][^"\\]*)*(?:"|$)|\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)/g;

export const table = z.record(z.string(), z.unknown(), 'is not a set of settings in braces');

/** A file that Gemini cannot start without understanding: JSON with comments, yet with no final commas and no BOM. */
export function readStrictly(host: Host, file: string): Record<string, unknown> | undefined {
  const text = configText(host, TITLE, file);
  if (text === undefined) return undefined;
  const bare = asDecoded(text).replace(STRING_OR_COMMENT, (found) =>
    found.startsWith('"') ? found : found.replace(/[^\n]/g, ' '),
  );
  let value: unknown;
  try {
    value = JSON.parse(bare);
  } catch (error) {
    const position = /in JSON at position (\d+)/.exec(messageOf(error))?.[1];
    const where = position === undefined ? '' : ` on line ${lineAt(bare, Number(position))}`;
    throw badConfig(TITLE, file, bare.startsWith('\ufeff') ? 'starts with a BOM' : `does not parse as JSON${where}`);
  }
  return shaped(table, value, TITLE, file);
}

/** A file that Gemini passes over if anything is wrong with it. */
export function readLeniently<T>(host: Host, file: string, shape: z.ZodType<T>): T | undefined {
  try {
    return shape.parse(JSON.parse(asDecoded(host.read(file) ?? '')));
  } catch {
    return undefined;
  }
}
