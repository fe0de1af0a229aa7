// A rule is a file in `.claude/rules`. If its front matter has `paths:`, it may load later instead of at boot.
import { parse } from 'yaml';
import { z } from 'zod';
import { asArray } from '../../base/unknown-values.ts';

const frontMatterSchema = z.object({ paths: z.unknown() });

/** YAML is slow to parse, and real front matter is far shorter than this. */
const MAX_FRONT_MATTER_LENGTH = 20_000;

function tryParseYaml(yaml: string): unknown {
  try {
    return parse(yaml, { uniqueKeys: false, logLevel: 'error' });
  } catch {
    return undefined;
  }
}

/** Claude Code accepts two common mistakes: tabs, and unquoted globs, which YAML reads as aliases. */
const repairYaml = (yaml: string): string =>
  yaml
    .replace(/^([a-zA-Z_-]+):[ \t]+(\S.*)$/gm, (line: string, key: string, value: string) =>
      /^(["']).*\1$/.test(value) || !/[{}[\]*&#!|>%@`]|: /.test(value) ? line : `${key}: ${JSON.stringify(value)}`,
    )
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));

/** Not recursive, because with a YAML alias a list can contain itself. */
function collectGlobs(value: unknown): string[] {
  const values = new Set([value]);
  for (const each of values) for (const item of asArray(each)) values.add(item);
  return [...values].filter((each) => typeof each === 'string');
}

const matchesEverything = (globs: string): boolean =>
  globs.split(/[,{}]/).every((glob) => ['', '**', '/**', '**/**'].includes(glob.trim()));

/** The rule loads once the agent reads a file that matches these globs. Empty if it loads at boot. */
export function getRuleGlobs(frontMatter: string): string[] {
  if (!frontMatter.includes('paths')) return [];
  const yaml =
    frontMatter.length > MAX_FRONT_MATTER_LENGTH
      ? frontMatter.slice(0, frontMatter.lastIndexOf('\n', MAX_FRONT_MATTER_LENGTH) + 1)
      : frontMatter;
  const globs = collectGlobs(
    frontMatterSchema.safeParse(tryParseYaml(yaml) ?? tryParseYaml(repairYaml(yaml))).data?.paths,
  );
  return globs.every(matchesEverything) ? [] : globs;
}
