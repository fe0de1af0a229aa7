import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { memoizeWeak } from '../../shared/base/memoize.ts';
import type { ConstraintDraft } from '../../shared/documents/constraints/constraint.ts';
import type { HookReport } from '../../shared/documents/preflight/hook-report.ts';
import {
  validateConstraints,
  type ConstraintValidation,
} from '../../shared/documents/preflight/validate-constraints.ts';
import { createDraftFromText, toConstraintForm, type ConstraintForm } from './constraint-form.ts';
import { getSyncState, type FleetProject, type ProjectMember } from './project.ts';
import { navigate, useRoute } from './route.ts';

/** The unsaved edits in one constraint's form. */
export interface UnsavedConstraint {
  readonly root: string;
  /** The constraint as it was when editing began. Undefined for a new one. */
  readonly seen?: ConstraintDraft | undefined;
  readonly form: ConstraintForm;
}

interface State {
  /** Keyed by `getConstraintKey`, or by a random id for a new one. They are kept when the window closes. */
  readonly unsaved: Readonly<Record<string, UnsavedConstraint>>;
  readonly selected?: string | undefined;
}

export const useConstraints = create<State>()(
  persist((): State => ({ unsaved: {} }), {
    name: 'steward:constraints',
    version: 1,
    partialize: ({ unsaved }) => ({ unsaved }),
  }),
);

export const getConstraintKey = (root: string, title: string): string => `${root}\n${title}`;

export function setUnsavedConstraint(key: string, unsaved: UnsavedConstraint | undefined): void {
  const others = Object.entries(useConstraints.getState().unsaved).filter(([each]) => each !== key);
  useConstraints.setState({ unsaved: Object.fromEntries(unsaved ? [...others, [key, unsaved]] : others) });
}

export function startConstraint(root: string, draft: ConstraintDraft): void {
  const key = crypto.randomUUID();
  setUnsavedConstraint(key, { root, form: toConstraintForm(draft) });
  useConstraints.setState({ selected: key });
  if (useRoute.getState().screen !== 'constraints') navigate({ screen: 'constraints' });
}

export const startConstraintFromText = (root: string, words: string): void =>
  startConstraint(root, createDraftFromText(words));

export const getConstraintChecks = memoizeWeak((fleet: FleetProject): ConstraintValidation =>
  validateConstraints(fleet.constraints),
);

export const getHookReport = (member: ProjectMember): HookReport | undefined =>
  getSyncState(member)?.expected.machine?.hook;
