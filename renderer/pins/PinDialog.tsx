import './pins.css';
import { useState, type ReactNode } from 'react';
import { SESSION_NAMES, type Session } from '../../shared/boot/boot.ts';
import { profileFor } from '../../shared/boot/runtimes.ts';
import { isBroken } from '../../shared/pins/check.ts';
import { labelOf } from '../../shared/pins/pin.ts';
import { named } from '../../shared/text/wording.ts';
import { call } from '../api/client.ts';
import { toast } from '../app/store.ts';
import { refresh, type Fleet, type Member } from '../project/store.ts';
import { Dialog } from '../ui/Dialog.tsx';

export interface Pinnable {
  /** The file as the workspace names it, or by its path in the fleet. */
  readonly file: string;
  readonly text?: string | undefined;
  /** The title of the section in which the text stands. */
  readonly section?: string | undefined;
  readonly session?: Session | undefined;
}

interface Props extends Pinnable {
  readonly fleet: Fleet;
  readonly member: Member;
  /** The other agents that get the same file. */
  readonly others?: readonly Member[];
  /** Saves the draft, since a pin goes by the saved text. */
  readonly save?: (() => Promise<unknown>) | undefined;
  readonly onClose: () => void;
}

export function PinDialog({
  fleet,
  member,
  others = [],
  file,
  text,
  section,
  session = 'main',
  save,
  onClose,
}: Props): ReactNode {
  const [isSection, setIsSection] = useState(!text);
  const [sessions, setSessions] = useState<readonly Session[]>([...new Set(['main' as const, session])]);
  const [forAll, setForAll] = useState(false);

  async function pin(): Promise<void> {
    await save?.();
    const states = [];
    for (const { name, subject } of forAll ? [member, ...others] : [member]) {
      const own = sessions.filter((each) => profileFor(subject.runtime).sessions.includes(each));
      const words = isSection ? { section } : { text };
      if (own.length > 0)
        states.push(await call('pins.add', { root: fleet.root, agent: name, pin: { file, ...words, sessions: own } }));
    }
    await refresh();
    const [shown] = [...states.filter(isBroken), ...states];
    if (shown)
      toast(
        `Pinned ${labelOf(shown.pin)}. ${isBroken(shown) ? 'It does not arrive, so Deploy will refuse until it does.' : 'It arrives.'}`,
      );
    onClose();
  }

  const choice = (value: boolean, title: string, words: string | undefined): ReactNode =>
    words && (
      <label className="choice">
        <input type="radio" name="pinned" checked={isSection === value} onChange={() => setIsSection(value)} />
        <span className="pinned-words">
          {title} <strong>“{words}”</strong>
        </span>
      </label>
    );

  return (
    <Dialog
      title={`Pin for ${member.name}`}
      onClose={onClose}
      submit={{ label: save ? 'Save and pin' : 'Pin', disabled: sessions.length === 0, work: pin }}
    >
      <div className="stack">
        {choice(false, 'The line that holds', text)}
        {choice(true, 'The whole section', section)}
      </div>
      <fieldset className="sessions">
        <legend>It must arrive in</legend>
        {profileFor(member.subject.runtime).sessions.map((each) => (
          <label key={each} className="choice">
            <input
              type="checkbox"
              checked={sessions.includes(each)}
              onChange={({ target }) =>
                setSessions(target.checked ? [...sessions, each] : sessions.filter((other) => other !== each))
              }
            />
            {SESSION_NAMES[each]}
          </label>
        ))}
      </fieldset>
      {others.length > 0 && (
        <label className="choice">
          <input type="checkbox" checked={forAll} onChange={(event) => setForAll(event.target.checked)} />
          Pin it for {named(others.map(({ name }) => name))} too
        </label>
      )}
      <p className="muted">
        The pin is kept in steward.yaml, so it costs no budget. It follows its text, and Deploy refuses to cut it.
      </p>
    </Dialog>
  );
}
