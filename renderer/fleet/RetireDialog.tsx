import type { ReactNode } from 'react';
import { call } from '../api/client.ts';
import { closeDialog, toast } from '../app/store.ts';
import { refresh, undoEdit, type Fleet } from '../project/store.ts';
import { Dialog } from '../ui/Dialog.tsx';

export function RetireDialog({ fleet: { root }, agent }: { fleet: Fleet; agent: string }): ReactNode {
  async function retire(): Promise<void> {
    const { warning } = await call('sync.retire', { root, agent });
    closeDialog();
    await refresh();
    toast(`${agent} is retired. ${warning ? `${warning.message} ${warning.next}` : ''}`, {
      failed: warning !== undefined,
      undo: () => undoEdit(root),
    });
  }
  return (
    <Dialog title={`Retire ${agent}`} onClose={closeDialog} submit={{ label: 'Retire', work: retire }}>
      <p>
        It gets no more deployments, and its machine stops reporting. Its workspace stays as it is, and so do its files
        and its history here.
      </p>
    </Dialog>
  );
}
