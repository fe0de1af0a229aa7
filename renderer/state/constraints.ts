import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { oncePer } from '../../shared/base/memoize.ts';
import type { Draft } from '../../shared/documents/constraints/constraint.ts';
import { checkConstraints, type Checks } from '../../shared/documents/preflight/check-constraints.ts';
import type { HookReport } from '../../shared/documents/preflight/enforcement.ts';
import { draftFromWords, formOf, type Form } from './constraint-form.ts';
import type { Fleet } from './project.ts';
import { go, useRoute } from './route.ts';

/** What was typed into one constraint's form, and is not saved. */
export interface Unsaved {
  readonly root: string;
  /** The constraint as it was when the typing began; absent for a new one. */
  readonly seen?: Draft | undefined;
  readonly form: Form;
}

interface State {
  /** By the title of what was seen, or by an id for a new one. They outlast the window. */
  readonly unsaved: Readonly<Record<string, Unsaved>>;
  readonly selected?: string | undefined;
}

export const useConstraints = create<State>()(
  persist((): State => ({ unsaved: {} }), {
    name: 'steward:constraints',
    version: 1,
    partialize: ({ unsaved }) => ({ unsaved }),
  }),
);

export const keyOf = (root: string, title: string): string => `${root}\n${title}`;

export function keep(key: string, unsaved: Unsaved | undefined): void {
  const others = Object.entries(useConstraints.getState().unsaved).filter(([each]) => each !== key);
  useConstraints.setState({ unsaved: Object.fromEntries(unsaved ? [...others, [key, unsaved]] : others) });
}

export function startConstraint(root: string, draft: Draft): void {
  const key = crypto.randomUUID();
  keep(key, { root, form: formOf(draft) });
  useConstraints.setState({ selected: key });
  if (useRoute.getState().screen !== 'constraints') go({ screen: 'constraints' });
}

export const makeConstraint = (root: string, words: string): void => startConstraint(root, draftFromWords(words));

export const checksOf = oncePer((fleet: Fleet): Checks => checkConstraints(fleet.constraints));

export const hookOf = ({ subject }: Fleet['members'][number]): HookReport | undefined =>
  subject.kind === 'agent' ? subject.standing.expected.machine?.hook : undefined;
