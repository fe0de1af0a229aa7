import type { ReactNode } from 'react';
import { useAnswer } from '../api/hooks.ts';
import { closeDialog } from '../app/store.ts';
import type { Fleet } from '../project/store.ts';
import { Badge } from '../ui/Badge.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNote } from '../ui/Note.tsx';

const VERDICTS = { fault: ['red', 'Fault'], warning: ['amber', 'Warning'], ok: ['green', 'Fine'] } as const;
const ORDER = Object.keys(VERDICTS);

export function DoctorDialog({ fleet: { root } }: { fleet: Fleet }): ReactNode {
  const { result, problem } = useAnswer('doctor.examine', { folder: root, kind: 'fleet' });
  const findings = result?.findings.toSorted((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict));
  return (
    <Dialog title="The fleet’s set-up" wide onClose={closeDialog}>
      {problem ? <ProblemNote problem={problem} /> : !findings && <p className="muted">Checking…</p>}
      <table className="table needs">
        <tbody>
          {findings?.map(({ verdict, check, agent, message, next }, index) => (
            <tr key={index}>
              <td>
                <Badge tone={VERDICTS[verdict][0]}>{VERDICTS[verdict][1]}</Badge>
              </td>
              <td>
                <strong>{check}</strong> <span className="muted">{agent}</span>
              </td>
              <td className="text">
                {message}
                {next && <p className="muted">{next}</p>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}
