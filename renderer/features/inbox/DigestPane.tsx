import { useRef, type ReactNode } from 'react';
import type { NotesOfDay } from '../../../core/fleet/review/digest.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import type { FleetProject } from '../../state/project.ts';
import { LongName } from '../../ui/LongName.tsx';
import { Section } from '../../ui/Section.tsx';
import { useShowMore } from '../../ui/use-show-more.tsx';
import { NoteRow } from './NoteRow.tsx';
import { describeDay, type Digest } from './use-digests.ts';
import { useKeys } from './use-keys.ts';

const INITIAL_NOTES = 50;

function Day({ fleet, agent, day, notes }: NotesOfDay & { fleet: FleetProject }): ReactNode {
  const [shown, more] = useShowMore(notes, INITIAL_NOTES);
  return (
    <Section title={`${pluralize(notes.length, 'note')} ${describeDay(day)}`}>
      <ul>
        {shown.map((note) => (
          <NoteRow key={note.source} fleet={fleet} agent={agent} day={day} note={note} />
        ))}
      </ul>
      {more}
    </Section>
  );
}

interface Props {
  readonly fleet: FleetProject;
  readonly digest: Digest;
  /** The end of the bar. */
  readonly children: ReactNode;
}

export function DigestPane({ fleet, digest: { agent, days }, children }: Props): ReactNode {
  const pageRef = useRef<HTMLDivElement>(null);
  function moveFocus(step: 1 | -1): void {
    const rows = [...(pageRef.current?.querySelectorAll<HTMLElement>('.row') ?? [])];
    rows[rows.findIndex((row) => row.closest('li')?.contains(document.activeElement)) + step]?.focus();
  }
  const [down, up] = [(): void => moveFocus(1), (): void => moveFocus(-1)];
  useKeys({ arrowdown: down, n: down, arrowup: up, p: up });

  return (
    <div className="pane digest">
      <header className="bar">
        <LongName className="muted" name={`${agent} /`} />
        <h1>Notes</h1>
        <span className="muted grow clipped">recorded without review · nothing to decide</span>
        {children}
      </header>
      <div ref={pageRef} className="page">
        <p className="muted">
          Notes are files such as logs, reports and drafts. No other agent gets them. Their flagged lines and wipes come
          to the inbox as cards.
        </p>
        {days.map((each) => (
          <Day key={each.day} fleet={fleet} {...each} />
        ))}
      </div>
    </div>
  );
}
