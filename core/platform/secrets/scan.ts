// Finds credentials in text: secretlint's recommended rules, and our own for what those miss.
import type { SecretLintCoreConfig } from '@secretlint/types';
import { LRUCache } from 'lru-cache';
import type { TextRange } from '../../../shared/base/text/lines.ts';
import { LABELLED_SECRET, SECRET_PATTERNS } from '../../../shared/documents/secrets/patterns.ts';
import { maskRanges, type SecretMatch } from '../../../shared/documents/secrets/secret.ts';

/** Some of secretlint's patterns are very slow on long lines, so it scans chunks. They overlap by more than any token's length. */
const CHUNK_LENGTH = 8_000;
const CHUNK_OVERLAP = 1_000;

/** A sync scans the same project files and error messages every minute. */
const scanCache = new LRUCache<string, readonly SecretMatch[]>({
  maxSize: 20_000_000,
  sizeCalculation: (_, text) => text.length + 100,
});

const PLACEHOLDER = /^[<[{$%~/(]|x{4}|\*{3}|\.{3}|…|example|your|redacted|placeholder|changeme|masked|^password$/i;

/** A word, a path, a date or a variable's name may say where a secret is, but is not a secret itself. */
function looksRandom(value: string): boolean {
  if (/\s|:\/\/|^[A-Z]+(?:_[A-Z\d]+)+$|\.(?:md|txt|json|env|ya?ml|pem)$|^[\d.,:/-]+[kKmM]?$|\(/.test(value))
    return false;
  if (/^[a-z_]+(?:\.\w+)+$|^1Password|^(?:base|sha|utf|oauth|ed)-?\d+$|^\d+-[a-z]+$/i.test(value)) return false;
  return (
    (/\d/.test(value) && /[a-z]/i.test(value)) ||
    /[a-z][!#$%&*+@^]+[a-z]/i.test(value) ||
    /^(?:[A-Z]+[a-z]{1,3}){4,}/.test(value)
  );
}

type RuleMatch = Omit<SecretMatch, 'value'>;

function scanWithOwnRules(text: string): RuleMatch[] {
  const toFinding = (kind: string, { indices }: RegExpExecArray): RuleMatch => {
    const [from = 0, to = 0] = indices?.findLast((range) => range !== undefined) ?? [];
    return { kind, from, to };
  };
  const labelled = [...text.matchAll(LABELLED_SECRET)].map((match) => toFinding('a password or token', match));
  return [
    ...SECRET_PATTERNS.flatMap(([kind, pattern]) => [...text.matchAll(pattern)].map((match) => toFinding(kind, match))),
    ...labelled.filter(({ from, to }) => looksRandom(text.slice(from, to).replace(/[.,;:)*]+$/, ''))),
  ];
}

async function scanWithSecretlint(text: string): Promise<RuleMatch[]> {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ]);
  // The profiler keeps a mark for every rule of every scan, so `sync --watch` would use more and more memory.
  secretLintProfiler.setEnabled(false);
  // The comment filter is left out, because it would let an agent switch the scan off.
  const config: SecretLintCoreConfig = {
    rules: rules.flatMap((rule) =>
      rule.meta.type === 'scanner' && !rule.meta.id.endsWith('filter-comments') ? { id: rule.meta.id, rule } : [],
    ),
  };
  const matches: RuleMatch[] = [];
  for (let start = 0; start === 0 || start + CHUNK_OVERLAP < text.length; start += CHUNK_LENGTH - CHUNK_OVERLAP) {
    const content = text.slice(start, start + CHUNK_LENGTH);
    const source = { content, filePath: 'text.md', ext: '.md', contentType: 'text' } as const;
    const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
    for (const { ruleId, range } of messages) {
      const kind = `a credential (${ruleId.replace(/^.*-rule-/, '')})`;
      matches.push({ kind, from: start + range[0], to: start + range[1] });
    }
  }
  return matches;
}

/** Extends a match to the end of the value. A pattern's length is limited and a rule can stop early, but a mask must cover it all. */
function findSecretEnd(text: string, { from, to }: TextRange): number {
  const rest = to - from >= 200 ? /[\w+/=.~-]*/y : /(?<=\w)\w*/y;
  rest.lastIndex = to;
  return text.endsWith('-----', to) ? to : to + (rest.exec(text)?.[0].length ?? 0);
}

/** Returns the findings in the order of the text. Overlapping findings are merged. */
export async function scanForSecrets(text: string): Promise<readonly SecretMatch[]> {
  const cached = text.length < 12 ? [] : scanCache.get(text);
  if (cached) return cached;
  const findings: SecretMatch[] = [];
  const all = [...scanWithOwnRules(text), ...(await scanWithSecretlint(text))].filter(({ from, to }) => {
    const value = text.slice(from, to);
    return value.length > 200 || !PLACEHOLDER.test(/:\/\/[^:@]*:([^@]*)@/.exec(value)?.[1] ?? value);
  });
  for (const match of all.toSorted((a, b) => a.from - b.from)) {
    const [{ kind, from }, to] = [match, findSecretEnd(text, match)];
    const overlapping = from < (findings.at(-1)?.to ?? 0) ? findings.pop() : undefined;
    const range = { from: overlapping?.from ?? from, to: Math.max(to, overlapping?.to ?? 0) };
    findings.push({ ...range, kind: overlapping?.kind ?? kind, value: text.slice(range.from, range.to) });
  }
  scanCache.set(text, findings);
  return findings;
}

/** Replaces every string in a value, including keys. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  const rebuild = (each: unknown): unknown => {
    if (typeof each === 'string') return change(each);
    if (Array.isArray(each)) return each.map(rebuild);
    if (typeof each !== 'object' || each === null) return each;
    return Object.fromEntries(Object.entries(each).map(([key, item]) => [change(key), rebuild(item)]));
  };
  return rebuild(value) as T;
}

/** Masks the secrets in every string of a value, including keys. `isAllowed` identifies the false alarms. */
export async function maskSecrets<T>(value: T, isAllowed: (finding: SecretMatch) => boolean = () => false): Promise<T> {
  const strings = new Map<string, string>();
  mapStrings(value, (text) => (strings.set(text, text), text));
  for (const text of strings.keys()) {
    const findings = (await scanForSecrets(text)).filter((finding) => !isAllowed(finding));
    strings.set(text, maskRanges(text, findings));
  }
  return mapStrings(value, (text) => strings.get(text) ?? text);
}
