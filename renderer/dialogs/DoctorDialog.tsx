import '../ui/alerts.css';
import { useState, type ReactNode } from 'react';
import type { Finding } from '../../core/api/doctor/finding.ts';
import { byAgent } from '../../shared/base/text/order.ts';
import { count } from '../../shared/base/text/wording.ts';
import { useAnswer } from '../api/hooks.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import type { Fleet } from '../state/project.ts';
import { Badge } from '../ui/Badge.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { NextStep, StepButton, stepOf } from './StepButton.tsx';

const VERDICTS = { fault: ['red', 'Fault'], warning: ['amber', 'Warning'], ok: ['green', 'Fine'] } as const;

function DoctorDialog({ fleet: { root } }: { fleet: Fleet }): ReactNode {
  const [steps, setSteps] = useState(0);
  const { result, problem } = useAnswer('doctor.examine', { folder: root, kind: 'fleet' }, String(steps));
  const having = (wanted: Finding['verdict']): Finding[] =>
    result?.findings.filter(({ verdict }) => verdict === wanted).sort(byAgent) ?? [];
  const [wrong, fine] = [[...having('fault'), ...having('warning')], having('ok')];

  const tableOf = (findings: readonly Finding[]): ReactNode => (
    <table className="table alerts">
      <tbody>
        {findings.map(({ verdict, check, agent, message, next, action }, index) => (
          <tr key={index}>
            <td>
              <Badge tone={VERDICTS[verdict][0]}>{VERDICTS[verdict][1]}</Badge>
            </td>
            <td>
              <strong className="wrapped">{agent ?? 'The fleet'}</strong>
              <p className="muted">{check}</p>
            </td>
            <td className="text">
              {message}
              {next && !action && <NextStep text={next} />}
            </td>
            <td className="steps">
              <div className="cluster">
                {action && (
                  <StepButton
                    step={stepOf(root, agent ?? '', action, openDoctorDialog)}
                    onTaken={() => setSteps(steps + 1)}
                  />
                )}
              </div>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );

  return (
    <Dialog title="The fleet’s set-up" wide onClose={closeDialog}>
      {problem ? <ProblemNote problem={problem} /> : !result && <Empty title="Checking…" busy />}
      {result && (wrong.length > 0 ? tableOf(wrong) : <Note tone="green">Nothing is wrong with it.</Note>)}
      {fine.length > 0 && (
        <details className="more-alerts" open={wrong.length === 0}>
          <summary className="muted">{count(fine.length, 'check passes', 'checks pass')}</summary>
          {tableOf(fine)}
        </details>
      )}
    </Dialog>
  );
}

export const openDoctorDialog = (): void => openFleetDialog((fleet) => <DoctorDialog fleet={fleet} />);
