import '../ui/alerts.css';
import { useState, type ReactNode } from 'react';
import type { DoctorFinding } from '../../core/api/doctor/finding.ts';
import { pluralize } from '../../shared/base/text/format.ts';
import { byAgent } from '../../shared/base/text/sort.ts';
import { useCommand } from '../api/hooks.ts';
import { openFleetDialog } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { Badge } from '../ui/Badge.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading, Note } from '../ui/Note.tsx';
import { getNextStep, NextStepButton, NextStepText } from './next-steps.tsx';

const FINDING_BADGES = { fault: ['red', 'Problem'], warning: ['amber', 'Warning'], ok: ['green', 'OK'] } as const;

function DoctorDialog({ fleet: { root } }: { fleet: FleetProject }): ReactNode {
  const [fixCount, setFixCount] = useState(0);
  const { result, problem } = useCommand('doctor.examine', { folder: root, kind: 'fleet' }, String(fixCount));
  const withVerdict = (wanted: DoctorFinding['verdict']): DoctorFinding[] =>
    result?.findings.filter(({ verdict }) => verdict === wanted).sort(byAgent) ?? [];
  const [problems, passedChecks] = [[...withVerdict('fault'), ...withVerdict('warning')], withVerdict('ok')];

  const renderTable = (findings: readonly DoctorFinding[]): ReactNode => (
    <table className="table flush alerts">
      <tbody>
        {findings.map(({ verdict, check, agent, message, next, action }, index) => (
          <tr key={index}>
            <td>
              <Badge tone={FINDING_BADGES[verdict][0]}>{FINDING_BADGES[verdict][1]}</Badge>
            </td>
            <td>
              <strong className="wrapped">{agent ?? 'The fleet'}</strong>
              <p className="muted">{check}</p>
            </td>
            <td className="text">
              {message}
              {next && !action && <NextStepText text={next} />}
            </td>
            <td className="steps">
              <div className="cluster">
                {action && (
                  <NextStepButton
                    step={getNextStep(root, agent ?? '', action, openDoctorDialog)}
                    onDone={() => setFixCount(fixCount + 1)}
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
    <Dialog title="The fleet’s set-up" wide>
      <Loading title="Checking…" result={result} problem={problem} />
      {result && (problems.length > 0 ? renderTable(problems) : <Note tone="green">No problems were found.</Note>)}
      {passedChecks.length > 0 && (
        <details className="more-alerts" open={problems.length === 0}>
          <summary className="muted">{pluralize(passedChecks.length, 'check passes', 'checks pass')}</summary>
          {renderTable(passedChecks)}
        </details>
      )}
    </Dialog>
  );
}

export const openDoctorDialog = (): void => openFleetDialog((fleet) => <DoctorDialog fleet={fleet} />);
