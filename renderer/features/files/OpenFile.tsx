import { AppWindow } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { toProblem, type Problem } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { splitLineTexts } from '../../../shared/base/text/lines.ts';
import { replaceRawBytes } from '../../../shared/base/text/raw-bytes.ts';
import { callCommand } from '../../api/client.ts';
import { useFilePreview, type FileProps } from '../../state/file-preview.ts';
import { useFiles } from '../../state/files.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { enableKeyboardScroll } from '../../ui/scrolling.ts';
import { FileDraft } from './draft.ts';
import { DraftEditor } from './DraftEditor.tsx';
import { FileBar } from './FileBar.tsx';
import { FileMenu } from './FileMenu.tsx';
import { FilePreviewPanel } from './FilePreviewPanel.tsx';

type FileState =
  | { readonly draft: FileDraft }
  | { readonly longText: string }
  | { readonly problem: Problem }
  | { readonly waiting: boolean };

const isTooLong = (text: string): boolean =>
  text.length > LIMITS.editableCharacters || splitLineTexts(text).length > LIMITS.editableLines;

async function loadFile(root: string, path: string, signal: AbortSignal, onWait: () => void): Promise<FileState> {
  const { text } = await callCommand('files.read', { root, path });
  if (text && isTooLong(text) && !useFiles.getState().unsaved[root]?.includes(path)) return { longText: text };
  const last = text === null ? (await callCommand('history.lastText', { root, path })).text : null;
  return {
    draft: await FileDraft.open(root, path, signal, onWait, last === null || isTooLong(last) ? undefined : last),
  };
}

function ReadOnlyFile({ text, ...file }: FileProps & { text: string }): ReactNode {
  const { project, member, path } = file;
  const preview = useFilePreview(file, text);
  return (
    <div className="pane">
      <FileBar {...file} status="Read only" tools={<FileMenu project={project} path={path} />} />
      <Note tone="grey" banner>
        You can edit files of up to {formatNumber(LIMITS.editableCharacters)} characters and{' '}
        {formatNumber(LIMITS.editableLines)} lines here. This one is larger, so it is read-only and its end may not be
        shown. It still syncs, and you can change it in another editor.
      </Note>
      <div className="panes">
        <pre ref={enableKeyboardScroll} className="page prompt">
          {replaceRawBytes(text.slice(0, LIMITS.editableCharacters))}
        </pre>
        {member && preview && <FilePreviewPanel {...file} member={member} text={text} preview={preview} />}
      </div>
    </div>
  );
}

export function OpenFile({ active, ...file }: FileProps & { active: boolean }): ReactNode {
  const { project, path } = file;
  const { root } = project;
  const [opened, setOpened] = useState<FileState>({ waiting: false });
  const [tries, setTries] = useState(0);
  // When the disk changes, a read-only file or one that failed to open is loaded again. A draft updates itself.
  const [loadedRevision, setLoadedRevision] = useState(project.revision);
  if (loadedRevision !== project.revision && ('longText' in opened || 'problem' in opened))
    setLoadedRevision(project.revision);

  useEffect(() => {
    const controller = new AbortController();
    const opening = loadFile(root, path, controller.signal, () => setOpened({ waiting: true })).catch(
      (error: unknown): FileState => ({ problem: toProblem(error) }),
    );
    void opening.then((result) => controller.signal.aborted || setOpened(result));
    return () => {
      controller.abort();
      void opening.then((result) => ('draft' in result ? result.draft.close() : undefined));
    };
  }, [root, path, tries, loadedRevision]);

  if ('draft' in opened) return <DraftEditor {...file} draft={opened.draft} active={active} />;
  if ('longText' in opened) return <ReadOnlyFile {...file} text={opened.longText} />;
  return (
    <div className="pane">
      <FileBar {...file} status="" />
      {'problem' in opened && (
        <EmptyState title="This file cannot be opened">
          <ProblemNote problem={opened.problem} />
          <Button onClick={() => setTries(tries + 1)}>Try again</Button>
        </EmptyState>
      )}
      {'waiting' in opened && !opened.waiting && <EmptyState title="Opening…" busy />}
      {'waiting' in opened && opened.waiting && (
        <EmptyState icon={AppWindow} title="This file is open in another window">
          <p>It opens here as soon as you leave the Files screen in that window.</p>
        </EmptyState>
      )}
    </div>
  );
}
