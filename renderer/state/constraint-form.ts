// A constraint as its form holds it: each matcher as it is typed, so that a comma or a space in the making stays.
import { lineTexts } from '../../shared/base/text/lines.ts';
import { BLANK, MATCHERS, type Draft, type Matcher } from '../../shared/documents/constraints/constraint.ts';
import { joinValues, splitValues } from '../../shared/documents/constraints/fields.ts';

export type Form = Omit<Draft, Matcher> & Readonly<Record<Matcher, string>>;

export function formOf(draft: Draft): Form {
  const { title, reason, severity, agents, catches, ignores } = draft;
  const [command = '', mentions = '', path = '', tool = ''] = MATCHERS.map((matcher) => joinValues(draft[matcher]));
  return {
    title,
    reason,
    severity,
    agents,
    catches,
    ignores,
    command,
    mentions,
    path,
    tool,
    pattern: draft.pattern.join('\n'),
  };
}

/** A new line parts values as a comma does. */
const valuesIn = (text: string): string[] => lineTexts(text).flatMap(splitValues);

export const draftOf = (form: Form): Draft => ({
  ...form,
  command: valuesIn(form.command),
  mentions: valuesIn(form.mentions),
  path: valuesIn(form.path),
  tool: valuesIn(form.tool),
  pattern: lineTexts(form.pattern).filter((line) => line.trim() !== ''),
});

export const saysTheSame = (a: Draft, b: Draft): boolean => JSON.stringify(formOf(a)) === JSON.stringify(formOf(b));

/** A line of some file as the start of a rule: its first sentence is the rule, and the rest its reason. */
export function draftFromWords(words: string): Draft {
  const plain = words
    .replace(/<!--.*?-->|\*\*|__/gs, '')
    .replace(/\s+/g, ' ')
    .trim();
  const [, title = plain, reason = ''] = /^(.{12,}?[.!?]) (?=\p{Lu})(.*)$/u.exec(plain) ?? [];
  return { ...BLANK, title: title.replace(/\.$/, ''), reason };
}

const FIELDS = Object.keys(formOf(BLANK)) as (keyof Form)[];
const differsIn = (a: Form, b: Form, field: keyof Form): boolean =>
  JSON.stringify(a[field]) !== JSON.stringify(b[field]);

/** What was typed, laid over the rule as the file now has it. `clashes` are the fields that both have changed. */
export function laidOver(typed: Form, seen: Draft, current: Draft): { form: Form; clashes: (keyof Form)[] } {
  const [before, now] = [formOf(seen), formOf(current)];
  const own = FIELDS.filter((field) => differsIn(typed, before, field));
  return {
    form: { ...now, ...Object.fromEntries(own.map((field) => [field, typed[field]])) },
    clashes: own.filter((field) => differsIn(now, before, field) && differsIn(now, typed, field)),
  };
}
