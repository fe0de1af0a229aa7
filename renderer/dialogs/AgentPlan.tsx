import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ResultOf } from '../../core/api/commands/table.ts';
import { count, named, number, percent } from '../../shared/base/text/wording.ts';
import type { BootShift } from '../../shared/runtimes/common/boot/shifts.ts';
import { Difference } from '../components/Difference.tsx';
import { fateOf, StatusBadge } from '../components/file-status.tsx';
import { LinkButton } from '../ui/Button.tsx';
import { Note } from '../ui/Note.tsx';
import { openRemoteDialog } from './RemoteDialog.tsx';

export type AgentPlan = ResultOf<'sync.plan'>[number];

const MOST_FILES = 100;

function Shift({ name, before, after, lost, regained, left }: BootShift): ReactNode {
  return (
    <li className="shift">
      <strong>{name}</strong>
      <span className="cluster">
        <StatusBadge status={fateOf(before)} />
        <ArrowRight className="muted" />
        <StatusBadge status={fateOf(after)} />
      </span>
      <span>
        {lost.length > 0 && <span className="red">Now cut: {named(lost)}. </span>}
        {left.length > 0 && <span>Leaving the boot: {named(left)}. </span>}
        {regained.length > 0 && <span className="muted">No longer cut: {named(regained)}.</span>}
      </span>
    </li>
  );
}

export function AgentPlanView({
  plan,
  onFit,
}: {
  plan: AgentPlan;
  onFit: (agent: string, file: string) => void;
}): ReactNode {
  const { before, after, files } = plan;
  const turn = (old: string, next: string): ReactNode =>
    old === next ? (
      next
    ) : (
      <>
        <span className="muted">{old} →</span> {next}
      </>
    );
  return (
    <section className="stack plan" aria-label={`What ${plan.name} gets`}>
      {!plan.reachable && (
        <Note tone="amber">
          Nothing can be sent to {plan.name} yet, since the fleet has no remote.{' '}
          <LinkButton onClick={() => openRemoteDialog()}>Set the remote…</LinkButton>
        </Note>
      )}
      {plan.faults.map(({ agent, message, file }) => (
        <Note key={message} tone="red">
          {message} {file && <LinkButton onClick={() => onFit(agent, file)}>Make it fit…</LinkButton>}
        </Note>
      ))}
      <div className="figures">
        <div>
          <p className="figure">
            {plan.isUnknown ? 'Unknown' : turn(percent(before.survival), percent(after.survival))}
          </p>
          {plan.isUnknown && 'how much '}of the boot files arrives
        </div>
        <div>
          <p className="figure">{plan.isUnknown ? '–' : turn(number(before.spent), number(after.spent))}</p>
          {after.total !== null && `of ${number(after.total)} `}
          {plan.unit} spent
        </div>
      </div>
      {plan.shifts.length > 0 && (
        <ul aria-label="The boot before and after">
          {plan.shifts.map((shift) => (
            <Shift key={shift.name} {...shift} />
          ))}
        </ul>
      )}
      {plan.notes.map((note) => (
        <Note key={note} tone="amber">
          {note}
        </Note>
      ))}
      {files.length === 0 && (
        <p className="muted">
          No file changes on its disk.{plan.decisions > 0 && ` It learns of ${count(plan.decisions, 'decision')}.`}
        </p>
      )}
      {files.slice(0, MOST_FILES).map((file) => (
        <Difference key={file.path} file={file} open={files.length <= 4 && file.kind === 'edit'} />
      ))}
      {files.length > MOST_FILES && <p className="muted">And {count(files.length - MOST_FILES, 'more file')}.</p>}
    </section>
  );
}
