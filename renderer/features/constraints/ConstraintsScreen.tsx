import './constraints.css';
import { Plus, Shield, Sparkles } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { EMPTY_CONSTRAINT, getSeverity, hasMatchers } from '../../../shared/documents/constraints/constraint.ts';
import { STARTER_CONSTRAINTS } from '../../../shared/documents/constraints/starters.ts';
import type { ValidatedConstraint } from '../../../shared/documents/preflight/validate-constraints.ts';
import { ON_FAILURE_MODES } from '../../../shared/sync/fleet/config.ts';
import { SeverityBadge } from '../../components/SeverityBadge.tsx';
import { getConstraintChecks, getConstraintKey, startConstraint, useConstraints } from '../../state/constraints.ts';
import { runWithUndo, type FleetProject } from '../../state/project.ts';
import { pullFleet } from '../../state/sync.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, RowButton } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { Select } from '../../ui/Select.tsx';
import { ConstraintDetail, MistakeNote } from './ConstraintDetail.tsx';
import { ConstraintStatus } from './ConstraintStatus.tsx';

interface Item {
  readonly id: string;
  readonly title: string;
  readonly constraint?: ValidatedConstraint;
}

function OnFailureSetting({ fleet: { root, onFailure } }: { fleet: FleetProject }): ReactNode {
  function choose(choice: FleetProject['onFailure']): void {
    const message = `From the next deployment, Steward will ${choice} an action if its check cannot run.`;
    runWithUndo('constraints.onFailure', { root, onFailure: choice }, message);
  }
  return (
    <footer className="stack">
      <div className="cluster">
        <span className="grow">If a check cannot run</span>
        <Select
          label="If a check cannot run"
          value={onFailure}
          options={ON_FAILURE_MODES.map((each) => [each, each === 'allow' ? 'Allow' : 'Deny'] as const)}
          onChange={choose}
        />
      </div>
      <p className="muted">
        Constraints protect against mistakes. They are not a sandbox: a determined agent can get around them.
      </p>
    </footer>
  );
}

function NoConstraints({ root }: { root: string }): ReactNode {
  return (
    <EmptyState icon={Shield} title="No constraints yet">
      <p>
        A constraint is put in the agent’s prompt, and checked again just before each action. Start from one of these,
        or write your own.
      </p>
      <div className="cluster toggles starters">
        {STARTER_CONSTRAINTS.map(({ name, label, draft }) => (
          <Button key={name} onClick={() => startConstraint(root, draft)}>
            {label}
          </Button>
        ))}
      </div>
      <Button look="primary" icon={Plus} onClick={() => startConstraint(root, EMPTY_CONSTRAINT)}>
        Write a constraint
      </Button>
    </EmptyState>
  );
}

export function ConstraintsScreen({ fleet }: { fleet: FleetProject }): ReactNode {
  const { root } = fleet;
  const { selected, unsaved } = useConstraints();
  const { constraints, mistakes } = getConstraintChecks(fleet);
  useEffect(() => void pullFleet(root), [root]);

  const saved = constraints.map((constraint): Item => {
    const { title, line } = constraint;
    const isFirst = constraints.find((each) => each.title === title) === constraint;
    return { id: getConstraintKey(root, isFirst ? title : `${title}\n${line}`), title, constraint };
  });
  const newItems = Object.entries(unsaved).filter(
    ([id, each]) => each.root === root && !saved.some((item) => item.id === id),
  );
  const items = [...saved, ...newItems.map(([id, { form }]): Item => ({ id, title: form.title || 'New constraint' }))];
  const current = items.find(({ id }) => id === selected) ?? items[0];
  const fileMistake = mistakes.find((mistake) => !constraints.some((each) => each.mistakes.includes(mistake)));

  return (
    <>
      {fileMistake && <MistakeNote mistake={fileMistake} />}
      <div className="panes">
        <div className="pane list-pane constraints">
          <header className="bar">
            <h1 className="grow">Constraints</h1>
            <Menu
              trigger={<Button icon={Plus}>New</Button>}
              entries={[
                { icon: Plus, label: 'Write your own', run: () => startConstraint(root, EMPTY_CONSTRAINT) },
                'separator',
                ...STARTER_CONSTRAINTS.map(({ label, draft }) => ({
                  icon: Sparkles,
                  label,
                  title: draft.title,
                  run: () => startConstraint(root, draft),
                })),
              ]}
            />
          </header>
          <nav aria-label="Constraints">
            {items.map(({ id, title, constraint }) => (
              <RowButton
                key={id}
                isCurrent={id === current?.id}
                onClick={() => useConstraints.setState({ selected: id })}
              >
                <strong>{title}</strong>
                <span className="cluster">
                  <span className="muted grow">
                    {constraint && <ConstraintStatus fleet={fleet} constraint={constraint} />}
                  </span>
                  {id in unsaved ? (
                    <Badge tone="grey">Not saved</Badge>
                  ) : (
                    constraint && hasMatchers(constraint) && <SeverityBadge verdict={getSeverity(constraint)} />
                  )}
                </span>
              </RowButton>
            ))}
          </nav>
          <OnFailureSetting fleet={fleet} />
        </div>
        {current ? (
          <ConstraintDetail key={current.id} fleet={fleet} id={current.id} constraint={current.constraint} />
        ) : (
          <NoConstraints root={root} />
        )}
      </div>
    </>
  );
}
