import type { Editor } from '@tiptap/react';
import { Pin, Radar, Shield } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { getHeadingTitle, stripLineMarker } from '../../../shared/base/text/markdown.ts';
import { parseDoc } from '../../../shared/base/text/units.ts';
import { PinDialog, type PinTarget } from '../../dialogs/PinDialog.tsx';
import { toast } from '../../state/app.ts';
import { getForecast } from '../../state/boot-preview.ts';
import { useBoot } from '../../state/boot.ts';
import { startConstraintFromText } from '../../state/constraints.ts';
import { useMenuAction } from '../../state/menu-actions.ts';
import type { LoadedProject, ProjectMember } from '../../state/project.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TraceSection } from '../../widgets/TraceSection.tsx';
import type { FileDraft } from './draft.ts';
import { getEditorLines } from './editor/schema.ts';

/** The selected text, or else the caret's line, with the section that contains it. */
function readSelection({ state: { doc, selection } }: Editor): { words: string; isHeading: boolean; section?: string } {
  const lines = getEditorLines(doc);
  const caretLine = lines.findLastIndex((line) => line.at < selection.from);
  const at = Math.max(0, caretLine);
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

/** Buttons that trace or pin the editor's selection, or make a constraint from it. */
export function LineTools({ project, member, draft, editor, active }: Props): ReactNode {
  const [open, setOpen] = useState<PinTarget | 'trace'>();
  const close = (): void => setOpen(undefined);
  const getsFile = (each: ProjectMember): boolean => Object.values(getForecast(each).sources).includes(draft.path);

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
  useMenuAction('trace', trace, active);
  useMenuAction('pin', pin, active && canPin);

  return (
    <>
      <IconButton icon={Radar} label="Trace this line" onClick={trace} />
      {canPin && <IconButton icon={Pin} label="Pin this line" onClick={pin} />}
      {project.kind === 'fleet' && draft.path !== CONSTRAINTS_FILE && (
        <IconButton
          icon={Shield}
          label="Make it a constraint"
          onClick={() => startConstraintFromText(project.root, readSelection(editor).words)}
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
