import { FileText, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import type { Mistake } from '../../../shared/documents/outline.ts';
import { listed } from '../../../shared/base/text/wording.ts';
import { BLANK } from '../../../shared/documents/constraints/constraint.ts';
import { rulesFor, type Checked } from '../../../shared/documents/preflight/check-constraints.ts';
import { useAction } from '../../api/hooks.ts';
import { MODIFIER, useMenuAction } from '../../state/actions.ts';
import { useApp } from '../../state/app.ts';
import { draftOf, formOf, laidOver, saysTheSame, type Form } from '../../state/constraint-form.ts';
import { checksOf, keep, keyOf, useConstraints } from '../../state/constraints.ts';
import { callWithUndo, refresh, type Fleet } from '../../state/project.ts';
import { openLine } from '../../state/route.ts';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { Reach } from './Reach.tsx';
import { RuleFields } from './RuleFields.tsx';
import { TryIt } from './TryIt.tsx';

const showLine = (line: number): void => openLine(CONSTRAINTS_FILE, line);

export function MistakeNote({
  mistake: { line, message },
  banner = false,
}: {
  mistake: Mistake;
  banner?: boolean;
}): ReactNode {
  return (
    <Note tone="red" banner={banner}>
      <strong>{message}</strong> Nothing is deployed until that is mended.{' '}
      <LinkButton onClick={() => showLine(line)}>Go to line {line}</LinkButton>
    </Note>
  );
}

/** `constraint` is absent for one that has not been saved, or that has left the file since the typing began. */
export function RuleDetail({
  fleet,
  id,
  constraint,
}: {
  fleet: Fleet;
  id: string;
  constraint: Checked | undefined;
}): ReactNode {
  const { root } = fleet;
  const unsaved = useConstraints((state) => state.unsaved[id]);
  const { busy, problem, run } = useAction();
  const { form, clashes } =
    unsaved?.seen && constraint
      ? laidOver(unsaved.form, unsaved.seen, constraint)
      : { form: unsaved?.form ?? formOf(constraint ?? BLANK), clashes: [] };
  const draft = draftOf(form);
  const isChanged = !constraint || !saysTheSame(draft, constraint);
  const canSave = isChanged && form.title.trim() !== '';
  const others = rulesFor(
    checksOf(fleet).constraints.filter((each) => each !== constraint),
    undefined,
  );

  function change(changes: Partial<Form>): void {
    const next = { ...form, ...changes };
    const isAsSaved = constraint && JSON.stringify(next) === JSON.stringify(formOf(constraint));
    keep(
      id,
      isAsSaved
        ? undefined
        : { root, seen: unsaved ? unsaved.seen : constraint, form: { ...(unsaved?.form ?? form), ...changes } },
    );
  }

  async function save(): Promise<void> {
    useApp.setState({ toast: undefined });
    await callWithUndo('constraints.save', { root, draft, seen: constraint }, async ({ title }) => {
      await refresh();
      useConstraints.setState({ selected: keyOf(root, title) });
      keep(id, undefined);
      return 'Saved. It takes effect once you deploy.';
    });
  }

  async function remove(seen: Checked): Promise<void> {
    await callWithUndo('constraints.remove', { root, seen }, () => {
      keep(id, undefined);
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
            <Button
              look="quiet"
              icon={FileText}
              aria-label="Show it in constraints.md"
              onClick={() => showLine(constraint.line)}
            />
            <Button
              look="quiet"
              icon={Trash2}
              aria-label="Remove this constraint"
              disabled={busy}
              onClick={() => run(() => remove(constraint))}
            />
          </>
        )}
        {isChanged && <Button onClick={() => keep(id, undefined)}>Discard</Button>}
        <Button look="primary" busy={busy} disabled={!canSave} shortcut={`${MODIFIER} S`} onClick={() => run(save)}>
          Save
        </Button>
      </header>
      {problem && <ProblemNote problem={problem} banner />}
      {constraint?.mistakes.map((mistake) => (
        <MistakeNote key={`${mistake.line} ${mistake.message}`} mistake={mistake} banner />
      ))}
      {unsaved?.seen && !busy && (!constraint || clashes.length > 0) && (
        <Note tone="amber" banner>
          {constraint
            ? `Its ${listed(clashes)} was changed in constraints.md too, since you began. Save puts yours in its place, and Discard keeps the file’s.`
            : 'This rule was removed or renamed in constraints.md since you began. Save adds yours at the end.'}
        </Note>
      )}
      <div className="page rule-detail">
        <RuleFields form={form} draft={draft} agents={fleet.members.map(({ name }) => name)} onChange={change} />
        <div className="stack rule-side">
          <TryIt draft={draft} others={others} onChange={change} />
          {constraint && <Reach fleet={fleet} constraint={constraint} />}
        </div>
      </div>
    </div>
  );
}
