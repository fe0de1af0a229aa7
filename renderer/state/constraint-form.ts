// A constraint's form keeps each matcher as typed, so that a trailing comma or space is not lost during typing.
import { collapseSpaces } from '../../shared/base/text/format.ts';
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
  const pattern = draft.pattern.join('\n');
  return { title, reason, severity, agents, catches, ignores, command, mentions, path, tool, pattern };
}

/** Values are separated by commas or line breaks. */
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

/** Starts a constraint from a line of text. The first sentence becomes its title, and the rest its reason. */
export function createDraftFromText(words: string): ConstraintDraft {
  const plain = collapseSpaces(words.replace(/<!--.*?-->|\*\*|__/gs, ''));
  const [, title = plain, reason = ''] = /^(.{12,}?[.!?]) (?=\p{Lu})(.*)$/u.exec(plain) ?? [];
  return { ...EMPTY_CONSTRAINT, title: title.replace(/\.$/, ''), reason };
}

const FIELDS = Object.keys(toConstraintForm(EMPTY_CONSTRAINT)) as (keyof ConstraintForm)[];
const isFieldDifferent = (a: ConstraintForm, b: ConstraintForm, field: keyof ConstraintForm): boolean =>
  JSON.stringify(a[field]) !== JSON.stringify(b[field]);

/** Applies the user's edits on top of the constraint as it is in the file now. `clashes` are the fields that both changed. */
export function mergeConstraintForm(
  typed: ConstraintForm,
  seen: ConstraintDraft,
  current: ConstraintDraft,
): { form: ConstraintForm; clashes: (keyof ConstraintForm)[] } {
  const [before, now] = [toConstraintForm(seen), toConstraintForm(current)];
  const edited = FIELDS.filter((field) => isFieldDifferent(typed, before, field));
  return {
    form: { ...now, ...Object.fromEntries(edited.map((field) => [field, typed[field]])) },
    clashes: edited.filter((field) => isFieldDifferent(now, before, field) && isFieldDifferent(now, typed, field)),
  };
}
