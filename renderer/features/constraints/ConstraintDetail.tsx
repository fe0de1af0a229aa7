import { FileText, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import { EMPTY_CONSTRAINT } from '../../../shared/documents/constraints/constraint.ts';
import type { Mistake } from '../../../shared/documents/outline.ts';
import {
  getEnforcedConstraints,
  type ValidatedConstraint,
} from '../../../shared/documents/preflight/validate-constraints.ts';
import { useAsyncAction } from '../../api/hooks.ts';
import { dismissToast } from '../../state/app.ts';
import {
  isSameConstraint,
  mergeConstraintForm,
  parseConstraintForm,
  toConstraintForm,
  type ConstraintForm,
} from '../../state/constraint-form.ts';
import {
  getConstraintChecks,
  getConstraintKey,
  setUnsavedConstraint,
  useConstraints,
} from '../../state/constraints.ts';
import { MODIFIER_KEY, useMenuAction } from '../../state/menu-actions.ts';
import { callWithUndo, refreshProject, type FleetProject } from '../../state/project.ts';
import { openFileAtLine } from '../../state/route.ts';
import { Button, IconButton, LinkButton } from '../../ui/Button.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { ConstraintFields } from './ConstraintFields.tsx';
import { Coverage } from './Coverage.tsx';
import { TryIt } from './TryIt.tsx';

const showLine = (line: number): void => openFileAtLine(CONSTRAINTS_FILE, line);

export function MistakeNote({ mistake: { line, message } }: { mistake: Mistake }): ReactNode {
  return (
    <Note tone="red" banner>
      <strong>{message}</strong> You cannot deploy until this is fixed.{' '}
      <LinkButton onClick={() => showLine(line)}>Go to line {line}</LinkButton>
    </Note>
  );
}

interface Props {
  readonly fleet: FleetProject;
  readonly id: string;
  readonly constraint: ValidatedConstraint | undefined;
}

/** `constraint` is undefined for a new one, and for one that was removed from the file during editing. */
export function ConstraintDetail({ fleet, id, constraint }: Props): ReactNode {
  const { root } = fleet;
  const unsaved = useConstraints((state) => state.unsaved[id]);
  const { busy, problem, run } = useAsyncAction();
  const { form, clashes } =
    unsaved?.seen && constraint
      ? mergeConstraintForm(unsaved.form, unsaved.seen, constraint)
      : { form: unsaved?.form ?? toConstraintForm(constraint ?? EMPTY_CONSTRAINT), clashes: [] };
  const draft = parseConstraintForm(form);
  const isChanged = !constraint || !isSameConstraint(draft, constraint);
  const canSave = isChanged && form.title.trim() !== '';
  const otherConstraints = getConstraintChecks(fleet).constraints.filter((each) => each !== constraint);
  const others = getEnforcedConstraints(otherConstraints, undefined);

  function change(changes: Partial<ConstraintForm>): void {
    const next = { ...form, ...changes };
    const isAsSaved = constraint && JSON.stringify(next) === JSON.stringify(toConstraintForm(constraint));
    const seen = unsaved ? unsaved.seen : constraint;
    setUnsavedConstraint(id, isAsSaved ? undefined : { root, seen, form: { ...(unsaved?.form ?? form), ...changes } });
  }

  async function save(): Promise<void> {
    dismissToast();
    await callWithUndo('constraints.save', { root, draft, seen: constraint }, async ({ title }) => {
      await refreshProject();
      useConstraints.setState({ selected: getConstraintKey(root, title) });
      setUnsavedConstraint(id, undefined);
      return 'Saved. It takes effect once you deploy.';
    });
  }

  async function remove(seen: ValidatedConstraint): Promise<void> {
    await callWithUndo('constraints.remove', { root, seen }, () => {
      setUnsavedConstraint(id, undefined);
      return `Removed “${seen.title}”.`;
    });
  }

  useMenuAction('save', () => canSave && !busy && run(save));

  return (
    <div className="pane">
      <header className="bar">
        <h1>{constraint?.title ?? 'New constraint'}</h1>
        <span className="muted grow">{isChanged && 'not saved'}</span>
        {constraint && (
          <>
            <IconButton icon={FileText} label="Show it in constraints.md" onClick={() => showLine(constraint.line)} />
            <IconButton
              icon={Trash2}
              label="Remove this constraint"
              disabled={busy}
              onClick={() => run(() => remove(constraint))}
            />
          </>
        )}
        {isChanged && <Button onClick={() => setUnsavedConstraint(id, undefined)}>Discard</Button>}
        <Button look="primary" busy={busy} disabled={!canSave} shortcut={`${MODIFIER_KEY} S`} onClick={() => run(save)}>
          Save
        </Button>
      </header>
      {problem && <ProblemNote problem={problem} banner />}
      {constraint?.mistakes.map((mistake) => (
        <MistakeNote key={`${mistake.line} ${mistake.message}`} mistake={mistake} />
      ))}
      {unsaved?.seen && !busy && (!constraint || clashes.length > 0) && (
        <Note tone="amber" banner>
          {constraint
            ? `Its ${formatList(clashes)} also changed in constraints.md while you were editing. Save keeps your version, and Discard keeps the file’s.`
            : 'This constraint was removed or renamed in constraints.md while you were editing. Save adds your version at the end.'}
        </Note>
      )}
      <div className="page rule-detail">
        <ConstraintFields form={form} draft={draft} agents={fleet.members.map(({ name }) => name)} onChange={change} />
        <div className="stack rule-side">
          <TryIt draft={draft} others={others} onChange={change} />
          {constraint && <Coverage fleet={fleet} constraint={constraint} />}
        </div>
      </div>
    </div>
  );
}
