// Whether a rule's `paths:` keeps it out of the boot.
import { parse } from 'yaml';
import { z } from 'zod';

const scoped = z.object({ paths: z.unknown() });

function parsed(yaml: string): unknown {
  try {
    return parse(yaml, { uniqueKeys: false, logLevel: 'error' });
  } catch {
    return undefined;
  }
}

/** The runtime forgives what people write by hand: tabs, and bare globs, which YAML takes for aliases. */
const mended = (yaml: string): string =>
  yaml
    .replace(/^([a-zA-Z_-]+):[ \t]+(\S.*)$/gm, (line: string, key: string, value: string) =>
      /^(["']).*\1$/.test(value) || !/[{}[\]*&#!|>%@`]|: /.test(value) ? line : `${key}: ${JSON.stringify(value)}`,
    )
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));

function globsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(globsIn);
  return typeof value === 'string' ? [value] : [];
}

const isEverything = (globs: string): boolean =>
  globs.split(/[,{}]/).every((glob) => ['', '**', '/**', '**/**'].includes(glob.trim()));

/** The globs that a rule waits for; none if it loads at boot. */
export function scopeOf(frontMatter: string): string[] {
  if (!frontMatter.includes('paths')) return [];
  const globs = globsIn(scoped.safeParse(parsed(frontMatter) ?? parsed(mended(frontMatter))).data?.paths);
  return globs.every(isEverything) ? [] : globs;
}
