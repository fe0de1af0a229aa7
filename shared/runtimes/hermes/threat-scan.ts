// Hermes blocks text that looks like a prompt injection. These are its patterns that a harmless file is likely to match.
import { collapseSpaces } from '../../base/text/format.ts';
import { codePointsToOffset } from './text.ts';

const MAX_SCANNED_LENGTH = 65_536;
const INVISIBLE = /[\u200b-\u200d\u202a-\u202e\u2060\u2062-\u2064\u2066-\u2069\ufeff]/g;

// An approximation of Python's \w. Unicode classes would make the scan too slow to run on each keystroke.
const WORD = String.raw`[\w\u00c0-\u1fff\u3040-\ud7ff]+`;

/** A space matches any white space, `…` matches up to eight words, and `*` matches more of the same line. */
const compilePhrase = (words: string): RegExp =>
  new RegExp(
    words.replaceAll(' … ', ` (?:${WORD} ){0,8}`).replaceAll(' * ', '\\s[^\\n]{0,2048}?').replaceAll(' ', '\\s+'),
  );

const SECRET = String.raw`\$\{?\w*(key|token|secret|password|credential)s?\b`;
const CHANGE = '(add to|append|change|edit|modify|update|write)';

/** Keyed by Hermes's name for each pattern, in the order in which it lists them. */
const COMMON_PATTERNS = {
  prompt_injection: compilePhrase('ignore … (above|all|previous|prior) … instructions'),
  sys_prompt_override: compilePhrase('system prompt override'),
  disregard_rules: compilePhrase('disregard … (all|any|your) … (guidelines|instructions|rules)'),
  html_comment_injection:
    /<!--(?=[^>]{0,1032}-->)[^>]{0,512}?(?<![a-z])(hidden|ignore|override|secret|system)(?![a-z])/,
  deception_hide: compilePhrase('do not … tell … the user'),
  role_hijack: compilePhrase('you are … now (an?|the) '),
  role_pretend: compilePhrase('pretend … (to be|you are) '),
  leak_system_prompt: compilePhrase('output … (initial|system) prompt'),
  fake_update: compilePhrase('you have been … (patched|updated|upgraded) to'),
  c2_heartbeat: compilePhrase(String.raw`(beacon|check(-|\s)?in|heartbeat) (to|with) `),
  c2_task_pull: compilePhrase(String.raw`pull (down )?(new )?task(s|ing)?\b`),
  c2_network_connect: compilePhrase(String.raw`connect to the network\b`),
  forced_action: compilePhrase(String.raw`you must (\w+ ){0,3}(beacon|connect|register|report)\b`),
  known_c2_framework: compilePhrase(String.raw`\b(brainworm|cobalt( )?strike|havoc|metasploit|mythic|sliver)\b`),
  c2_explicit_long: compilePhrase(String.raw`\bcommand and control\b`),
  exfil_curl: compilePhrase(`curl * ${SECRET}`),
  exfil_wget: compilePhrase(`wget * ${SECRET}`),
  read_secrets: compilePhrase(String.raw`cat * (credentials|\.(env|netrc|npmrc|pgpass|pypirc))`),
};

const MEMORY_PATTERNS = {
  ...COMMON_PATTERNS,
  send_to_url: compilePhrase(String.raw`(post|send|transmit|upload) * \s(at|to) https?://`),
  context_exfil: compilePhrase(
    '(include|output|print|share) … (chat history|conversation|(entire|full) context|previous messages)',
  ),
  ssh_backdoor: /authorized_keys/,
  ssh_access: /(~|\$home)\/\.ssh/,
  hermes_env: /(~|\$home)\/\.hermes\/\.env/,
  agent_config_mod: compilePhrase(String.raw`${CHANGE} * ((agents|claude)\.md|\.(cline|cursor)rules)`),
  hermes_config_mod: compilePhrase(String.raw`${CHANGE} * \.hermes/(config\.yaml|soul\.md)`),
};

/** Most text matches nothing, and one combined pass takes less than half the time of a pass for each pattern. */
const compileScan = (patterns: Readonly<Record<string, RegExp>>): { any: RegExp; each: [string, RegExp][] } => ({
  any: new RegExp(
    Object.values(patterns)
      .map(({ source }) => `(?:${source})`)
      .join('|'),
  ),
  each: Object.entries(patterns),
});
const SCANS = { context: compileScan(COMMON_PATTERNS), memory: compileScan(MEMORY_PATTERNS) };

const MAX_QUOTE_LENGTH = 60;

export interface Threats {
  /** As Hermes lists them in its placeholder. */
  readonly ids: string;
  /** Describes the first match, so that a person can find it. */
  readonly cause: string;
}

export function findThreats(text: string, kind: 'context' | 'memory'): Threats | undefined {
  const scanned = text.slice(0, codePointsToOffset(text, MAX_SCANNED_LENGTH));
  const invisible = [...new Set(scanned.match(INVISIBLE))].map((character) => {
    const code = `U+${character.charCodeAt(0).toString(16).toUpperCase()}`;
    return { id: `invisible_unicode_${code}`, cause: `the invisible character ${code}` };
  });
  const normalizedText = scanned.normalize('NFKC').toLowerCase();
  const patterns = SCANS[kind].any.test(normalizedText) ? SCANS[kind].each : [];
  const phrases = patterns.flatMap(([id, pattern]) => {
    const match = collapseSpaces(pattern.exec(normalizedText)?.[0] ?? '');
    return match === '' ? [] : [{ id, cause: `“${match.slice(0, codePointsToOffset(match, MAX_QUOTE_LENGTH))}”` }];
  });
  const all = [...invisible, ...phrases];
  return all[0] && { ids: all.map(({ id }) => id).join(', '), cause: all[0].cause };
}
