// The agent writes its own memory, so Claude Code sanitizes it: invisible characters are removed, and text that looks
// like one of Claude Code's tags is escaped.
import { once } from '../../base/memoize.ts';

/** The tags that Claude Code was seen to escape. There may be more. */
const TAG_NAMES =
  `agent-message bash-exit-code bash-input bash-stderr bash-stdout command-args command-message command-name
  cross-session-message fetched-web-content function-results local-command-caveat local-command-stderr
  local-command-stdout persisted-output remote-review sandbox-violations system-reminder task-notification
  teammate-message tick tool-use-error total-tokens user-prompt-submit-hook`.split(/\s+/);
const NAMESPACE = 'antml';

const OPENERS =
  '<\u02c2\u1438\u2039\u226a\u226e\u227a\u2280\u22d6\u22d8\u2329\u276c\u276e\u2770\u27e8\u27ea\u2991\u2993\u29fc\u2a79\u2aa1\u2aa6\u2af7\u3008\ufe3d\ufe3f\ufe64\uff1c';
const DASH = '[\\p{Pd}\\p{Pc}\u02cd\u02d7\u0640\u07fa\u2017\u2043\u207b\u208b\u2212\u2796\u30fc\uff70]';
const MARKS = '[\\p{M}\\p{Cf}]*';
const [CYRILLIC, LATIN] = ['аеорсухіѕ', 'aeopcyxis'];

const toNamePattern = (name: string): string =>
  Array.from(name, (letter) => (letter === '-' ? DASH : letter)).join(MARKS);

/** Created on first use, because compiling this pattern takes as long as starting Node. */
const getTagPattern = once(
  () =>
    new RegExp(
      `[${OPENERS}](?=[^\\w\\\\>\uff1e${OPENERS}-]*(?:(?:${TAG_NAMES.map(toNamePattern).join('|')})(?![\\w-])|${NAMESPACE}:|channel\\s(?:[^>${OPENERS}]*\\s)?source\\s*=))`,
      'giu',
    ),
);
const OPENER = new RegExp(`[${OPENERS}]`, 'g');

/** Replaces letters that look like ASCII letters, without changing any offset. */
const replaceLookAlikes = (text: string): string =>
  text.replace(/[\u00c0-\u04ff\u1e00-\u1eff\uff21-\uff5a\u{1d400}-\u{1d6a3}]/gu, (letter) => {
    const plain = LATIN[CYRILLIC.indexOf(letter)] ?? letter.normalize('NFKD').charAt(0);
    return /[a-z]/i.test(plain) ? plain.padEnd(letter.length, '\u200d') : letter;
  });

function withTagsEscaped(text: string): string {
  if (text.search(OPENER) < 0) return text;
  const starts = new Set(
    [text, replaceLookAlikes(text)].flatMap((each) => Array.from(each.matchAll(getTagPattern()), (tag) => tag.index)),
  );
  return text.replace(OPENER, (opener: string, at: number) => (starts.has(at) ? '<\\' : opener));
}

/** Whether a sanitized text still has a tag that is named like Claude Code's tags, with a dash or an underscore. */
export const hasUnknownTag = (text: string): boolean => /<\/?[a-z]+[-_][\w-]+[\s>]/i.test(text);

export const INVISIBLE_CHARACTERS =
  /(?![\t\n\r]|\u200c|\u200d|\ufe0e|\ufe0f)[\p{Cc}\p{Cf}\p{Co}\p{Cn}\p{Default_Ignorable_Code_Point}]/gu;

export const sanitizeMemory = (text: string): string =>
  withTagsEscaped(text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(INVISIBLE_CHARACTERS, ''));
