import type { ReactNode } from 'react';
import { call } from '../api/client.ts';
import { go } from '../app/route.ts';
import { openDialog, toast, toastError } from '../app/store.ts';
import { refresh, undoEdit } from '../project/store.ts';
import { pull, useSync } from '../sync/store.ts';
import { Button } from '../ui/Button.tsx';
import type { Need } from './needs.ts';

async function markFalseAlarm(root: string, id: string): Promise<void> {
  await call('secrets.clear', { root, ids: [id] });
  await refresh();
  toast('Marked as a false alarm.', { undo: () => undoEdit(root) });
}

export function NeedButton({
  root,
  need: { action, agent = '', file = '', secret = '' },
}: {
  root: string;
  need: Need;
}): ReactNode {
  const pulling = useSync((state) => state.pulling);
  if (action === 'invite')
    return <Button onClick={() => openDialog({ kind: 'invite', member: agent })}>Invite…</Button>;
  if (action === 'compare')
    return <Button onClick={() => openDialog({ kind: 'compare', member: agent })}>Compare…</Button>;
  if (action === 'fit')
    return <Button onClick={() => openDialog({ kind: 'fit', member: agent, file })}>Make it fit…</Button>;
  if (action === 'boot')
    return <Button onClick={() => go({ screen: 'boot', member: agent, path: undefined })}>See its pins</Button>;
  if (action === 'connect')
    return <Button onClick={() => openDialog({ kind: 'connect', member: agent })}>Connect…</Button>;
  if (action === 'ledger')
    return <Button onClick={() => openDialog({ kind: 'ledger', member: agent })}>Look into it…</Button>;
  if (action === 'deploy') return <Button onClick={() => openDialog({ kind: 'deploy' })}>Deploy…</Button>;
  if (action === 'constraints')
    return <Button onClick={() => go({ screen: 'constraints' })}>See the constraints</Button>;
  if (action === 'remote') return <Button onClick={() => openDialog({ kind: 'remote' })}>Set the remote…</Button>;
  if (action === 'pushed') return <Button onClick={() => openDialog({ kind: 'pushed' })}>Look at them…</Button>;
  if (action === 'doctor') return <Button onClick={() => openDialog({ kind: 'doctor' })}>Find the cause…</Button>;
  if (action === 'false-alarm')
    return <Button onClick={() => void markFalseAlarm(root, secret).catch(toastError)}>It is no secret</Button>;
  if (action === 'trust')
    return (
      <Button onClick={() => void call('sync.trust', { root, agent }).then(() => pull(root), toastError)}>
        Trust it
      </Button>
    );
  return (
    action && (
      <Button busy={pulling} onClick={() => void pull(root)}>
        Try again
      </Button>
    )
  );
}
