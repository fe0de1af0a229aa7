import { Search } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Files } from '../../shared/files/paths.ts';
import { folded } from '../../shared/trace/find.ts';
import { useAnswer } from '../api/hooks.ts';
import { openDialog } from '../app/store.ts';
import { choiceOf, useBoot } from '../boot/store.ts';
import type { Project } from '../project/store.ts';
import { ProblemNote } from '../ui/Note.tsx';
import { TraceTable } from './TraceTable.tsx';

const PAUSE_MS = 200;

interface Props {
  readonly project: Project;
  /** Unsaved texts to go by, in place of the saved ones. */
  readonly drafts?: Files;
  readonly onLeave?: () => void;
}

/** The box may be the last thing on screen, with its answer just below. */
function showIfAsked(answer: HTMLElement | null): void {
  if (answer?.parentElement?.contains(document.activeElement)) answer.scrollIntoView({ block: 'nearest' });
}

function Answer({ project, text, drafts, onLeave }: Props & { text: string }): ReactNode {
  const answer = useAnswer('trace.find', { ...choiceOf(project.root), text, drafts }, project.revision);
  // The last table stays while the next is worked out, so that typing does not make the page jump.
  const [last, setLast] = useState(answer.result);
  if (answer.result && answer.result !== last) setLast(answer.result);
  if (answer.problem) return <ProblemNote problem={answer.problem} />;
  if (!last) return <p className="muted">Tracing…</p>;
  return (
    <div ref={showIfAsked} className="stack" aria-busy={!answer.result}>
      <TraceTable
        project={project}
        cells={last.cells}
        onLeave={onLeave}
        onPin={
          project.kind === 'fleet' && !drafts
            ? ({ agent, file = '', session }) => openDialog({ kind: 'pin', member: agent, file, text, session })
            : undefined
        }
      />
    </div>
  );
}

export function TraceSection(props: Props): ReactNode {
  const phrase = useBoot((state) => state.phrase);
  const [settled, setSettled] = useState(phrase);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(phrase), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [phrase]);

  return (
    <section className="stack" aria-label="Trace">
      <label className="cluster trace-box">
        <h2>Who gets this?</h2>
        <span>
          <Search />
          <input
            className="input"
            type="search"
            placeholder="A rule, or a few words of it"
            spellCheck={false}
            value={phrase}
            onChange={(event) => useBoot.setState({ phrase: event.target.value })}
          />
        </span>
      </label>
      {folded(settled) !== '' && <Answer {...props} text={settled} />}
    </section>
  );
}
