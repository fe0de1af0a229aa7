import { Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Files } from '../../shared/base/paths/paths.ts';
import { lineTexts } from '../../shared/base/text/lines.ts';
import { unmarked } from '../../shared/base/text/markdown.ts';
import { folded } from '../../shared/preview/trace/find.ts';
import type { Cell } from '../../shared/preview/trace/trace.ts';
import { call } from '../api/client.ts';
import { useAnswer } from '../api/hooks.ts';
import { openPinDialog } from '../dialogs/PinDialog.tsx';
import { toastError } from '../state/app.ts';
import { choiceOf, useBoot, type Supposed } from '../state/boot.ts';
import { makeConstraint } from '../state/constraints.ts';
import type { Project } from '../state/project.ts';
import { ProblemNote } from '../ui/Note.tsx';
import { usePaused } from '../ui/use-paused.ts';
import { TraceTable } from './TraceTable.tsx';

interface Props {
  readonly project: Project;
  /** Unsaved texts to go by, in place of the saved ones. */
  readonly drafts?: Files;
  /** Another version or other limits, for one agent. */
  readonly supposed?: (Supposed & { readonly agent: string }) | undefined;
  readonly onLeave?: () => void;
}

/** The box may be the last thing on screen, with its answer just below. */
function showIfAsked(answer: HTMLElement | null): void {
  if (answer?.parentElement?.contains(document.activeElement)) answer.scrollIntoView({ block: 'nearest' });
}

function Answer({ project, text, drafts, supposed, onLeave }: Props & { text: string }): ReactNode {
  const answer = useAnswer('trace.find', { ...choiceOf(project.root), text, drafts, supposed }, project.revision);
  // The last table stays while the next is worked out, so that typing does not make the page jump.
  const [last, setLast] = useState(answer.result);
  if (answer.result && answer.result !== last) setLast(answer.result);
  /** The whole line, where the words stand in one of the fleet's files. */
  async function constrain(cell: Cell | undefined): Promise<void> {
    const { root } = project;
    const source = cell?.path && (drafts?.[cell.path] ?? (await call('files.read', { root, path: cell.path })).text);
    const line = unmarked(lineTexts(source ?? '')[(cell?.line ?? 0) - 1] ?? '');
    makeConstraint(root, folded(line).includes(folded(text)) ? line : text);
  }
  if (answer.problem) return <ProblemNote problem={answer.problem} />;
  if (!last) return <p className="muted">Tracing…</p>;
  return (
    <div ref={showIfAsked} className="stack" aria-busy={!answer.result}>
      <TraceTable
        project={project}
        cells={last.cells}
        runtimes={last.runtimes}
        onLeave={onLeave}
        onConstrain={project.kind === 'fleet' ? (cell) => void constrain(cell).catch(toastError) : undefined}
        onPin={
          project.kind === 'fleet' && !drafts
            ? ({ agent, file = '', session }) => openPinDialog(agent, { file, text, session })
            : undefined
        }
      />
    </div>
  );
}

export function TraceSection(props: Props): ReactNode {
  const phrase = useBoot((state) => state.phrase);
  const settled = usePaused(phrase);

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
