import './dialogs.css';
import { useMemo, useState, type ReactNode } from 'react';
import { SESSION_LABELS, type SessionKind } from '../../shared/base/sessions.ts';
import { formatList, formatShortList } from '../../shared/base/text/format.ts';
import { getPins, isPinBroken, type PinState } from '../../shared/preview/pins/check.ts';
import { findExistingPin, listSessionsLoadingFile } from '../../shared/preview/pins/existing.ts';
import { getProfile } from '../../shared/runtimes/runtimes.ts';
import { formatPin, type Pin } from '../../shared/sync/fleet/pin.ts';
import { callCommand } from '../api/client.ts';
import { toast } from '../state/app.ts';
import { getForecast } from '../state/boot-preview.ts';
import { closeDialog, openMemberDialog } from '../state/dialog.ts';
import { refreshProject, type ProjectMember } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Choice } from '../ui/Field.tsx';
import { Note } from '../ui/Note.tsx';

export interface PinTarget {
  /** The file's name in the workspace, or its path in the fleet. */
  readonly file: string;
  readonly text?: string | undefined;
  /** The title of the section that contains the text. */
  readonly section?: string | undefined;
  readonly session?: SessionKind | undefined;
}

interface Props extends PinTarget {
  readonly root: string;
  readonly member: ProjectMember;
  /** The other agents that get the same file. */
  readonly others?: readonly ProjectMember[];
  /** Saves the draft first, because a pin is checked against the saved text. */
  readonly save?: (() => Promise<unknown>) | undefined;
  readonly onClose: () => void;
}

function describePinState(state: PinState): string {
  if (isPinBroken(state)) return 'It does not reach the prompt, so you cannot deploy until it does.';
  return state.status === 'holds' ? 'It reaches the prompt.' : state.reason;
}

export function PinDialog(props: Props): ReactNode {
  const { root, member, others = [], file, text, section, session = 'main', save, onClose } = props;
  const [isSection, setIsSection] = useState(!text);
  const [ticked, setTicked] = useState<readonly SessionKind[]>();
  const [forAll, setForAll] = useState(false);
  const newPin: Pin = { file, ...(isSection ? { section } : { text }), sessions: [] };
  const findPin = (each: ProjectMember): Pin | undefined =>
    findExistingPin(getPins(each.bootInput), newPin, getForecast(each));
  const existing = findPin(member);
  const loadsIn = useMemo(() => listSessionsLoadingFile(getForecast(member), file), [member, file]);
  const skippedIn = getProfile(member.bootInput.runtime).sessions.filter((each) => !loadsIn.includes(each));
  const sessions = ticked ?? existing?.sessions ?? loadsIn.filter((each) => each === 'main' || each === session);

  /** Another agent keeps the sessions of its existing pin, and gains only those in which it loads the file. */
  function getSessions(other: ProjectMember): SessionKind[] {
    if (other === member) return [...sessions];
    const theirs = listSessionsLoadingFile(getForecast(other), file);
    return [...new Set([...(findPin(other)?.sessions ?? []), ...sessions.filter((each) => theirs.includes(each))])];
  }

  async function pin(): Promise<void> {
    await save?.();
    const states = [];
    for (const each of forAll ? [member, ...others] : [member]) {
      const own = { ...(findPin(each) ?? newPin), sessions: getSessions(each) };
      if (own.sessions.length > 0) states.push(await callCommand('pins.add', { root, agent: each.name, pin: own }));
    }
    await refreshProject();
    const [shown] = [...states.filter(isPinBroken), ...states.filter(({ status }) => status !== 'holds'), ...states];
    if (shown) toast(`Pinned ${formatPin(shown.pin)}. ${describePinState(shown)}`);
    onClose();
  }

  const choice = (value: boolean, title: string, words: string | undefined): ReactNode =>
    words && (
      <Choice group="pinned" checked={isSection === value} onChange={() => setIsSection(value)}>
        <span className="pinned-words">
          {title} <strong>“{words}”</strong>
        </span>
      </Choice>
    );

  return (
    <Dialog
      title={`Pin for ${member.name}`}
      onClose={onClose}
      submit={{ label: save ? 'Save and pin' : 'Pin', disabled: sessions.length === 0, work: pin }}
    >
      <div className="stack">
        {choice(false, 'The line that contains', text)}
        {choice(true, 'The whole section', section)}
      </div>
      {existing && (
        <Note tone="grey">
          This is already pinned for {formatList(existing.sessions.map((each) => SESSION_LABELS[each].toLowerCase()))}.
        </Note>
      )}
      <fieldset className="sessions">
        <legend>It must reach the prompt in</legend>
        {getProfile(member.bootInput.runtime).sessions.map((each) => (
          <Choice
            key={each}
            checked={sessions.includes(each)}
            onChange={(checked) =>
              setTicked(checked ? [...sessions, each] : sessions.filter((other) => other !== each))
            }
          >
            <span className={loadsIn.includes(each) ? '' : 'muted'}>{SESSION_LABELS[each]}</span>
          </Choice>
        ))}
      </fieldset>
      {skippedIn.length > 0 && (
        <p className="muted">
          This file is not loaded in: {formatList(skippedIn.map((each) => SESSION_LABELS[each].toLowerCase()))}.
        </p>
      )}
      {others.length > 0 && (
        <Choice checked={forAll} onChange={setForAll}>
          Pin it for {formatShortList(others.map(({ name }) => name))} too
        </Choice>
      )}
      <p className="muted">
        The pin is stored in steward.yaml, so it uses no room in the prompt. It follows the text when that moves, and
        Steward refuses a deployment that would cut it.
      </p>
    </Dialog>
  );
}

export const openPinDialog = (agent: string, target: PinTarget): void =>
  openMemberDialog(agent, ({ root }, member) => (
    <PinDialog {...target} root={root} member={member} onClose={closeDialog} />
  ));
