// Whether a rule's `paths:` keeps it out of the boot.
import { parse } from 'yaml';
import { z } from 'zod';
import { listOf } from '../../base/table.ts';

const scoped = z.object({ paths: z.unknown() });

/** YAML is slow to read, and no rule's front matter comes near this. */
const LONGEST = 20_000;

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

/** Through an alias, a list can hold itself. */
function globsIn(value: unknown): string[] {
  const found = new Set([value]);
  for (const each of found) for (const item of listOf(each)) found.add(item);
  return [...found].filter((each) => typeof each === 'string');
}

const isEverything = (globs: string): boolean =>
  globs.split(/[,{}]/).every((glob) => ['', '**', '/**', '**/**'].includes(glob.trim()));

/** The globs that a rule waits for; none if it loads at boot. */
export function scopeOf(frontMatter: string): string[] {
  if (!frontMatter.includes('paths')) return [];
  const yaml =
    frontMatter.length > LONGEST ? frontMatter.slice(0, frontMatter.lastIndexOf('\n', LONGEST) + 1) : frontMatter;
  const globs = globsIn(scoped.safeParse(parsed(yaml) ?? parsed(mended(yaml))).data?.paths);
  return globs.every(isEverything) ? [] : globs;
}
