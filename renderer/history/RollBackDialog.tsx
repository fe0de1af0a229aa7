import type { ReactNode } from 'react';
import type { Version } from '../../shared/history/version.ts';
import { call } from '../api/client.ts';
import { useAnswer } from '../api/hooks.ts';
import { toast } from '../app/store.ts';
import { refresh, undoEdit } from '../project/store.ts';
import { Difference } from '../review/Difference.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNote } from '../ui/Note.tsx';
import { When } from './When.tsx';

export function RollBackDialog({
  root,
  agent,
  version,
  onClose,
}: {
  root: string;
  agent: string;
  version: Version;
  onClose: () => void;
}): ReactNode {
  const question = { root, agent, version: version.id };
  const { result, problem } = useAnswer('history.rollBack', { ...question, dryRun: true });
  async function rollBack(): Promise<void> {
    await call('history.rollBack', question);
    onClose();
    await refresh();
    toast(`Rolled ${agent} back. Deploy to make it so on its machine.`, { undo: () => undoEdit(root) });
  }
  return (
    <Dialog
      title={`Roll ${agent} back`}
      wide
      onClose={onClose}
      submit={{ label: 'Roll back', disabled: !result?.files.length, work: rollBack }}
    >
      <p>
        Its own approved files go back to how they were on <When time={version.time} />. Its logs, its undecided changes
        and the shared files stay.
        {result?.files.length === 0 && ' They are so already.'}
      </p>
      {problem && <ProblemNote problem={problem} />}
      <div className="differences stack">
        {result?.files.map((file) => (
          <Difference key={file.path} file={file} open />
        ))}
      </div>
    </Dialog>
  );
}
