import type { ReactNode } from 'react';
import type { RecordedNote } from '../../../core/fleet/review/digest.ts';
import { CURRENT_VERSION } from '../../../shared/review/history/version.ts';
import { useCommand } from '../../api/hooks.ts';
import { LineDiffView } from '../../components/FileDiffView.tsx';
import { openFleetDialog, submitWithUndo } from '../../state/dialog.ts';
import type { FleetProject } from '../../state/project.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Loading } from '../../ui/Note.tsx';

export type EarlierText = NonNullable<RecordedNote['before']>;

/** Compares with the file as it is now, because the agent may have written more in it on later days. */
function RestoreNoteDialog({ fleet: { root }, path, version }: EarlierText & { fleet: FleetProject }): ReactNode {
  const { result, problem } = useCommand('history.compare', { root, path, from: CURRENT_VERSION, to: version });
  const submit = result && {
    label: 'Restore',
    disabled: result.lines.length === 0,
    work: () =>
      submitWithUndo(
        'history.restore',
        { root, path, version, seen: result.seen },
        'Restored. The agent gets it with the next deployment.',
      ),
  };
  return (
    <Dialog title={`Restore ${path}`} wide submit={submit}>
      <p>Restoring changes the file as shown. History keeps the text that it replaces.</p>
      <Loading title="Comparing…" result={result} problem={problem} />
      {result && <LineDiffView lines={result.lines} />}
    </Dialog>
  );
}

export const openRestoreNoteDialog = (before: EarlierText): void =>
  openFleetDialog((fleet) => <RestoreNoteDialog fleet={fleet} {...before} />);
