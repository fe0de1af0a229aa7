import './project.css';
import { CornerLeftUp, Folder } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { callCommand } from '../../api/client.ts';
import { useCommand } from '../../api/hooks.ts';
import { useOpening } from '../../state/open-project.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, RowButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField } from '../../ui/Field.tsx';

function Picker({ title, answer }: { title: string; answer: (folder: string | undefined) => void }): ReactNode {
  const [typed, setTyped] = useState('~/');
  const { result, problem } = useCommand('project.browse', { folder: typed.trim() });
  const choose = async (): Promise<void> =>
    answer((await callCommand('project.browse', { folder: typed.trim() })).folder);

  return (
    <Dialog title={title} onClose={() => answer(undefined)} submit={{ label: 'Choose this folder', work: choose }}>
      <TextField label="Folder" value={typed} onChange={setTyped} />
      <div className="folders card" aria-busy={!result && !problem}>
        {result && result.parent !== result.folder && (
          <RowButton className="muted" onClick={() => setTyped(result.parent)}>
            <CornerLeftUp /> Up one level
          </RowButton>
        )}
        {result?.folders.map(({ name, path, kind }) => (
          <div key={path} className="cluster">
            <RowButton className="grow" onClick={() => setTyped(path)}>
              <Folder />
              <span className="grow wrapped">{name}</span>
              {kind !== 'folder' && <Badge tone="grey">{kind}</Badge>}
            </RowButton>
            <Button look="quiet" aria-label={`Choose ${name}`} onClick={() => answer(path)}>
              Choose
            </Button>
          </div>
        ))}
        {result?.folders.length === 0 && <p className="muted">This folder has no subfolders.</p>}
        {problem && <p className="muted wrapped">{problem.message}</p>}
      </div>
    </Dialog>
  );
}

export function FolderPicker(): ReactNode {
  const picking = useOpening((state) => state.picking);
  return picking && <Picker {...picking} />;
}
