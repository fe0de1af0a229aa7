import './dialogs.css';
import { useDeferredValue, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { CommandResult } from '../../core/api/commands/table.ts';
import { CONFIG_FILE } from '../../shared/base/paths/fleet-layout.ts';
import { splitLineTexts } from '../../shared/base/text/lines.ts';
import { restoreLineEndings } from '../../shared/base/text/merge-draft.ts';
import { findConfigProblem } from '../../shared/sync/fleet/config.ts';
import { useCommand } from '../api/hooks.ts';
import { openDialog, submitWithUndo } from '../state/dialog.ts';
import { useRoute } from '../state/route.ts';
import { Button, LinkButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';

const TITLE = `The fleet’s settings, in ${CONFIG_FILE}`;

type Props = CommandResult<'fleet.readSettings'> & { readonly root: string };

function SettingsEditor({ root, text: seen, lastValidText }: Props): ReactNode {
  const [text, setText] = useState(seen);
  const [discarded, setDiscarded] = useState<string>();
  const deferredText = useDeferredValue(text);
  const problem = useMemo(() => findConfigProblem(deferredText), [deferredText]);
  const line = problem?.settingsLine;
  const lines = splitLineTexts(text);

  const frame = useRef<HTMLDivElement>(null);
  function goToError(): void {
    const [field, mark] = [frame.current?.querySelector('textarea'), frame.current?.querySelector('.broken')];
    const caret =
      field?.value
        .split('\n')
        .slice(0, mark ? Number(mark.textContent) : 0)
        .join('\n').length ?? 0;
    field?.setSelectionRange(caret, caret);
    field?.focus({ preventScroll: true });
    mark?.scrollIntoView({ block: 'center' });
  }
  // The dialog opens after the effects of its content have run, so this has to wait for a microtask.
  useLayoutEffect(() => queueMicrotask(goToError), []);

  async function save(): Promise<void> {
    const input = { root, seen, text: text === lastValidText ? lastValidText : restoreLineEndings(seen, text) };
    await submitWithUndo(
      'fleet.saveSettings',
      input,
      ({ wasBroken }) => `The settings are ${wasBroken ? 'fixed' : 'saved'}.`,
    );
  }

  return (
    <Dialog
      wide
      title={TITLE}
      submit={{ label: 'Save', disabled: text === seen || problem !== undefined, work: save }}
      aside={() =>
        lastValidText !== undefined &&
        (text === lastValidText && discarded !== undefined ? (
          <Button onClick={() => setText(discarded)}>Back to the invalid text</Button>
        ) : (
          <Button
            onClick={() => {
              setDiscarded(text);
              setText(lastValidText);
            }}
          >
            Use the last settings that worked
          </Button>
        ))
      }
    >
      <div ref={frame} className="settings">
        <div aria-hidden>
          {lines.map((_, at) => (
            <div key={at} className={at + 1 === line ? 'broken' : undefined}>
              {at + 1}
            </div>
          ))}
        </div>
        <textarea
          aria-label={CONFIG_FILE}
          aria-invalid={problem !== undefined}
          wrap="off"
          spellCheck={false}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </div>
      {problem ? (
        <Note tone="red">
          {problem.message} {line ? <LinkButton onClick={goToError}>Go to that line</LinkButton> : problem.next}
        </Note>
      ) : (
        <Note tone="green">These settings are valid. Changes reach your agents with the next deployment.</Note>
      )}
    </Dialog>
  );
}

function SettingsDialog(): ReactNode {
  const root = useRoute((route) => route.root) ?? '';
  const { result, problem } = useCommand('fleet.readSettings', { root });
  if (result) return <SettingsEditor root={root} {...result} />;
  return (
    problem && (
      <Dialog title={TITLE}>
        <ProblemNote problem={problem} />
      </Dialog>
    )
  );
}

/** It does not need the project, so it also opens for a fleet that cannot be read. */
export const openSettingsDialog = (): void => openDialog(() => <SettingsDialog />);
