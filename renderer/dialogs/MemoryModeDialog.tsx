import './dialogs.css';
import { useState, type ReactNode } from 'react';
import { MEMORY_MODES } from '../../shared/sync/fleet/config.ts';
import { MEMORY_MODE_LABELS } from '../../shared/sync/protocol/guard.ts';
import { openMemberDialog, submitWithUndo } from '../state/dialog.ts';
import { getSyncState, type ProjectMember } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Choice } from '../ui/Field.tsx';

function MemoryModeDialog({ root, member }: { root: string; member: ProjectMember }): ReactNode {
  const { name } = member;
  const saved = getSyncState(member)?.config.memory ?? 'agent-edits';
  const [mode, setMode] = useState(saved);
  const message = `${MEMORY_MODE_LABELS[mode].label}: this applies to ${name} from the next deployment.`;
  const choose = (): Promise<void> => submitWithUndo('sync.memoryMode', { root, agent: name, mode }, message);
  return (
    <Dialog
      title={`Your edits to ${name}’s memory`}
      submit={{ label: 'Choose', disabled: mode === saved, work: choose }}
    >
      <p>
        This version of OpenClaw drops a memory file from the prompt if anyone but the agent edits it. Choose how
        Steward handles that.
      </p>
      {MEMORY_MODES.map((each) => (
        <Choice key={each} group="mode" isCard checked={mode === each} onChange={() => setMode(each)}>
          <span className="stack meanings">
            <strong>{MEMORY_MODE_LABELS[each].label}</strong>
            {MEMORY_MODE_LABELS[each].meaning.map((line) => (
              <span key={line} className="muted">
                {line}
              </span>
            ))}
          </span>
        </Choice>
      ))}
    </Dialog>
  );
}

export const openMemoryModeDialog = (agent: string): void =>
  openMemberDialog(agent, ({ root }, member) => <MemoryModeDialog root={root} member={member} />);
