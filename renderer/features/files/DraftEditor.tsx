import '../../ui/source.css';
import './editor/editor.css';
import { EditorContent } from '@tiptap/react';
import { BookOpen, Search } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { getLineNumber } from '../../../shared/base/text/lines.ts';
import { mergeDraft } from '../../../shared/base/text/merge-draft.ts';
import { findPhrase } from '../../../shared/preview/trace/find.ts';
import { toastError } from '../../state/app.ts';
import { getDisplayName, useFilePreview, type FileProps } from '../../state/file-preview.ts';
import { MODIFIER_KEY, useMenuAction } from '../../state/menu-actions.ts';
import { refreshProject } from '../../state/project.ts';
import { navigate, useRoute } from '../../state/route.ts';
import { Button, IconButton, LinkButton } from '../../ui/Button.tsx';
import { Note } from '../../ui/Note.tsx';
import { DiskConflictDialog } from './DiskConflictDialog.tsx';
import type { FileDraft } from './draft.ts';
import { setMarks } from './editor/decorations.ts';
import { revealLine, useSourceEditor } from './editor/use-source-editor.ts';
import { FileBar } from './FileBar.tsx';
import { FileMenu } from './FileMenu.tsx';
import { FilePreviewPanel } from './FilePreviewPanel.tsx';
import { FindBar } from './FindBar.tsx';
import { LineTools } from './LineTools.tsx';
import { RenderedMarkdown } from './RenderedMarkdown.tsx';
import { useDebouncedDraft, type DebouncedDraft } from './use-debounced-draft.ts';

function renderSaveStatus({ text, base, stored, missing, isBehind }: DebouncedDraft): ReactNode {
  if (text === base && !isBehind) return missing ? 'Not on disk' : 'Saved';
  if (stored === 'failed') return <span className="red">The draft could not be stored. Save it now.</span>;
  return stored === 'yes' && !isBehind ? 'Draft kept' : 'Keeping the draft…';
}

export function DraftEditor({ draft, active, ...file }: FileProps & { draft: FileDraft; active: boolean }): ReactNode {
  const { project, member, path } = file;
  const state = useDebouncedDraft(draft);
  const editor = useSourceEditor(draft);
  const { text, clash, missing } = state;
  const preview = useFilePreview(file, text);
  const [view, setView] = useState<'source' | 'finding' | 'rendered'>('source');
  const [dismissedClash, setDismissedClash] = useState<string>();
  const findInput = useRef<HTMLInputElement>(null);

  useEffect(() => void draft.mergeFromDisk().catch(toastError), [draft, project.revision]);
  useEffect(() => {
    const { fates = [], cuts = [], pins = [] } = preview ?? {};
    setMarks(editor.view, { fates, cuts, pinned: pins.flatMap(({ lines }) => lines) });
  }, [editor, preview]);
  const route = useRoute();
  const { at, line, find: words } = route;
  const revealRouteTarget = useEffectEvent(() => {
    const [match] = words ? findPhrase(text, words) : [];
    const first = at === 'cut' ? preview?.cuts[0]?.firstLine : undefined;
    const targetLine = match ? getLineNumber(text, match.from) : Number(line);
    if (first) revealLine(editor, first - 1);
    if (targetLine > 0) {
      if (view === 'rendered') flushSync(() => setView('source'));
      revealLine(editor, targetLine - 1, 0, Infinity);
      editor.view.focus();
    }
    if (at === 'end') editor.commands.focus('end');
  });
  // Every navigation creates a new route object, so this also runs when the line is the same.
  useEffect(() => {
    const frame = requestAnimationFrame(() => active && revealRouteTarget());
    return () => cancelAnimationFrame(frame);
  }, [active, route]);

  function save(): void {
    setDismissedClash(undefined);
    if (draft.canSave) draft.save().then(refreshProject, toastError);
  }
  function show(next: typeof view, then: () => void): void {
    flushSync(() => setView(next));
    then();
  }
  const find = (): void => show('finding', () => findInput.current?.select());
  function goTo(to: number): void {
    show(view === 'rendered' ? 'source' : view, () => revealLine(editor, to));
    editor.view.focus();
  }
  useMenuAction('save', save, active);
  useMenuAction('find', find, active);
  useMenuAction('undo', () => editor.commands.undo(), active);
  useMenuAction('redo', () => editor.commands.redo(), active);

  return (
    <div className="pane">
      <FileBar
        {...file}
        status={renderSaveStatus(state)}
        tools={
          <span className="tools">
            {member && <LineTools project={project} member={member} draft={draft} editor={editor} active={active} />}
            <IconButton icon={Search} label="Find in this file" onClick={find} />
            <IconButton
              icon={BookOpen}
              label="Rendered view"
              aria-pressed={view === 'rendered'}
              onClick={() => setView(view === 'rendered' ? 'source' : 'rendered')}
            />
            <FileMenu project={project} path={path} draft={draft} />
          </span>
        }
        save={
          <Button
            look={draft.isUnsaved ? 'primary' : 'plain'}
            shortcut={`${MODIFIER_KEY} S`}
            disabled={!draft.canSave}
            onClick={save}
          >
            Save
          </Button>
        }
      />
      {missing && (
        <Note tone="amber" banner>
          {text === ''
            ? 'This file is not on disk. Type something and save to create it.'
            : 'This file is no longer on disk. Saving brings it back, with the text below.'}{' '}
          <LinkButton onClick={() => navigate({ screen: 'history' })}>See its history</LinkButton>
        </Note>
      )}
      {draft.newerFormat && (
        <Note tone="amber" banner>
          A newer version of Steward left an unsaved draft of this file, in format {draft.newerFormat}. The draft is
          kept. Update Steward to open it.
        </Note>
      )}
      {clash !== undefined && (
        <Note tone="amber" banner>
          Lines that you edited have also changed on disk.{' '}
          <LinkButton onClick={() => setDismissedClash(undefined)}>Choose what to keep</LinkButton>
        </Note>
      )}
      <div className="panes">
        <div className="pane">
          {view === 'finding' && (
            <FindBar
              editor={editor}
              text={text}
              input={findInput}
              onClose={() => show('source', () => editor.view.focus())}
            />
          )}
          <EditorContent editor={editor} className="editor" hidden={view === 'rendered'} />
          {view === 'rendered' && <RenderedMarkdown text={text} />}
        </div>
        {member && preview && (
          <FilePreviewPanel {...file} member={member} text={text} preview={preview} onReveal={goTo} />
        )}
      </div>
      {active && clash !== undefined && dismissedClash !== clash && (
        <DiskConflictDialog
          key={clash}
          name={getDisplayName(project, path)}
          overlaps={mergeDraft(state.base, state.text, clash).overlaps}
          onResolve={(choices) => draft.resolve(choices)}
          onClose={() => setDismissedClash(clash)}
        />
      )}
    </div>
  );
}
