import type { Editor } from '@tiptap/react';
import { Pin, Radar, ScrollText, Shield } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { isBlank } from '../../../shared/base/text/lines.ts';
import { getHeadingTitle, stripLineMarker } from '../../../shared/base/text/markdown.ts';
import { parseDoc } from '../../../shared/base/text/units.ts';
import { PinDialog, type PinTarget } from '../../dialogs/PinDialog.tsx';
import { toast } from '../../state/app.ts';
import { getForecast } from '../../state/boot-preview.ts';
import { useBoot } from '../../state/boot.ts';
import { startConstraintFromText } from '../../state/constraints.ts';
import { MODIFIER_KEY, useMenuAction } from '../../state/menu-actions.ts';
import type { LoadedProject, ProjectMember } from '../../state/project.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TraceSection } from '../../widgets/TraceSection.tsx';
import type { FileDraft } from './draft.ts';
import { getEditorLines } from './editor/schema.ts';
import { LineStoryDialog, type StoryTarget } from './LineStoryDialog.tsx';

/** Counted from 0. */
const getCaretLine = ({ state: { doc, selection } }: Editor): number =>
  Math.max(
    0,
    getEditorLines(doc).findLastIndex((line) => line.at < selection.from),
  );

/** The selected text, or else the caret's line, with the section that contains it. */
function readSelection(editor: Editor): { words: string; isHeading: boolean; section?: string } {
  const { doc, selection } = editor.state;
  const [lines, at] = [getEditorLines(doc), getCaretLine(editor)];
  const { units } = parseDoc(lines.map(({ text }) => text.replaceAll('\r', ' ')).join('\n'));
  const heading = units.findLast(({ level, line }) => level > 0 && line <= at + 1);
  const selected = doc.textBetween(selection.from, selection.to, '\n').trim();
  return {
    words: selected || stripLineMarker(lines[at]?.text ?? ''),
    isHeading: heading !== undefined && at + 1 < heading.line + heading.text.split('\n').length,
    section: heading && getHeadingTitle(heading.text),
  };
}

interface Props {
  readonly project: LoadedProject;
  readonly member: ProjectMember;
  readonly draft: FileDraft;
  readonly editor: Editor;
  readonly active: boolean;
}

/** Buttons that explain, trace or pin the editor's selection, or make a constraint from it. */
export function LineTools({ project, member, draft, editor, active }: Props): ReactNode {
  const [open, setOpen] = useState<PinTarget | 'trace'>();
  const [story, setStory] = useState<StoryTarget>();
  const close = (): void => setOpen(undefined);
  const getsFile = (each: ProjectMember): boolean => Object.values(getForecast(each).sources).includes(draft.path);

  function explain(): void {
    const [at, lines] = [getCaretLine(editor), getEditorLines(editor.state.doc)];
    if (isBlank(lines[at]?.text ?? '')) return toast('Click in a line with text first.');
    const agent = (getsFile(member) ? member : (project.members.find(getsFile) ?? member)).name;
    setStory({
      agent,
      path: draft.path,
      line: at + 1,
      draft: draft.isUnsaved ? lines.map(({ text }) => text).join('\n') : undefined,
    });
  }
  function trace(): void {
    useBoot.setState({ phrase: readSelection(editor).words.replace(/\s+/g, ' ') });
    setOpen('trace');
  }
  function pin(): void {
    const { words, isHeading, section } = readSelection(editor);
    if (words || section) setOpen({ file: draft.path, text: isHeading ? undefined : words, section });
    else toast('Click in a line first, or select the text to pin.');
  }
  const canPin = project.kind === 'fleet' && getsFile(member);
  useMenuAction('why', explain, active);
  useMenuAction('trace', trace, active);
  useMenuAction('pin', pin, active && canPin);

  return (
    <>
      <IconButton
        icon={ScrollText}
        label="Why is this line here?"
        title={`Why is this line here? (${MODIFIER_KEY} I)`}
        onClick={explain}
      />
      <IconButton icon={Radar} label="Trace this line" onClick={trace} />
      {canPin && <IconButton icon={Pin} label="Pin this line" onClick={pin} />}
      {project.kind === 'fleet' && draft.path !== CONSTRAINTS_FILE && (
        <IconButton
          icon={Shield}
          label="Make it a constraint"
          onClick={() => startConstraintFromText(project.root, readSelection(editor).words)}
        />
      )}
      {story && (
        <LineStoryDialog
          project={project}
          target={story}
          agents={project.members.filter(getsFile).map(({ name }) => name)}
          onChange={setStory}
          onClose={() => setStory(undefined)}
        />
      )}
      {open === 'trace' && (
        <Dialog wide title="Trace" onClose={close}>
          <TraceSection project={project} drafts={{ [draft.path]: draft.state.getState().text }} onLeave={close} />
        </Dialog>
      )}
      {typeof open === 'object' && project.kind === 'fleet' && (
        <PinDialog
          {...open}
          root={project.root}
          member={member}
          others={project.members.filter((other) => other !== member && getsFile(other))}
          save={draft.isUnsaved ? () => draft.save() : undefined}
          onClose={close}
        />
      )}
    </>
  );
}
