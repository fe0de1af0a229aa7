// A constraint as its form holds it: each matcher as it is typed, so that a comma or a space in the making stays.
import { splitLineTexts } from '../../shared/base/text/lines.ts';
import {
  EMPTY_CONSTRAINT,
  MATCHERS,
  type ConstraintDraft,
  type Matcher,
} from '../../shared/documents/constraints/constraint.ts';
import { joinValues, splitValues } from '../../shared/documents/constraints/fields.ts';

export type ConstraintForm = Omit<ConstraintDraft, Matcher> & Readonly<Record<Matcher, string>>;

export function toConstraintForm(draft: ConstraintDraft): ConstraintForm {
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
const parseValues = (text: string): string[] => splitLineTexts(text).flatMap(splitValues);

export const parseConstraintForm = (form: ConstraintForm): ConstraintDraft => ({
  ...form,
  command: parseValues(form.command),
  mentions: parseValues(form.mentions),
  path: parseValues(form.path),
  tool: parseValues(form.tool),
  pattern: splitLineTexts(form.pattern).filter((line) => line.trim() !== ''),
});

export const isSameConstraint = (a: ConstraintDraft, b: ConstraintDraft): boolean =>
  JSON.stringify(toConstraintForm(a)) === JSON.stringify(toConstraintForm(b));

/** A line of some file as the start of a rule: its first sentence is the rule, and the rest its reason. */
export function createDraftFromText(words: string): ConstraintDraft {
  const plain = words
    .replace(/<!--.*?-->|\*\*|__/gs, '')
    .replace(/\s+/g, ' ')
    .trim();
  const [, title = plain, reason = ''] = /^(.{12,}?[.!?]) (?=\p{Lu})(.*)$/u.exec(plain) ?? [];
  return { ...EMPTY_CONSTRAINT, title: title.replace(/\.$/, ''), reason };
}

const FIELDS = Object.keys(toConstraintForm(EMPTY_CONSTRAINT)) as (keyof ConstraintForm)[];
const isFieldDifferent = (a: ConstraintForm, b: ConstraintForm, field: keyof ConstraintForm): boolean =>
  JSON.stringify(a[field]) !== JSON.stringify(b[field]);

/** What was typed, laid over the rule as the file now has it. `clashes` are the fields that both have changed. */
export function mergeConstraintForm(
  typed: ConstraintForm,
  seen: ConstraintDraft,
  current: ConstraintDraft,
): { form: ConstraintForm; clashes: (keyof ConstraintForm)[] } {
  const [before, now] = [toConstraintForm(seen), toConstraintForm(current)];
  const own = FIELDS.filter((field) => isFieldDifferent(typed, before, field));
  return {
    form: { ...now, ...Object.fromEntries(own.map((field) => [field, typed[field]])) },
    clashes: own.filter((field) => isFieldDifferent(now, before, field) && isFieldDifferent(now, typed, field)),
  };
}
