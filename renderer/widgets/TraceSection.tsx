import { Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Files } from '../../shared/base/paths/files.ts';
import { splitLineTexts } from '../../shared/base/text/lines.ts';
import { stripLineMarker } from '../../shared/base/text/markdown.ts';
import { normalizePhrase } from '../../shared/preview/trace/find.ts';
import type { TraceCell } from '../../shared/preview/trace/trace.ts';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { openPinDialog } from '../dialogs/PinDialog.tsx';
import { toastError } from '../state/app.ts';
import { getProjectInput, useBoot, type PreviewOverrides } from '../state/boot.ts';
import { startConstraintFromText } from '../state/constraints.ts';
import type { LoadedProject } from '../state/project.ts';
import { ProblemNote } from '../ui/Note.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { TraceTable } from './TraceTable.tsx';

interface Props {
  readonly project: LoadedProject;
  /** Unsaved texts to use instead of the saved ones. */
  readonly drafts?: Files;
  /** Another version or other limits, for one agent. */
  readonly overrides?: (PreviewOverrides & { readonly agent: string }) | undefined;
  readonly onLeave?: () => void;
}

/** The search box may be at the bottom of the screen, with its result out of view. */
function scrollIntoViewIfFocused(answer: HTMLElement | null): void {
  if (answer?.parentElement?.contains(document.activeElement)) answer.scrollIntoView({ block: 'nearest' });
}

function TraceResult({ project, text, drafts, overrides, onLeave }: Props & { text: string }): ReactNode {
  const { root, revision } = project;
  const answer = useCommand('trace.find', { ...getProjectInput(root), text, drafts, overrides }, revision);
  // Keep the last table while the next one loads, so that the page does not jump during typing.
  const [last, setLast] = useState(answer.result);
  if (answer.result && answer.result !== last) setLast(answer.result);
  /** Uses the whole line if the phrase is in one of the fleet's files. */
  async function constrain(cell: TraceCell | undefined): Promise<void> {
    const source =
      cell?.path && (drafts?.[cell.path] ?? (await callCommand('files.read', { root, path: cell.path })).text);
    const line = stripLineMarker(splitLineTexts(source ?? '')[(cell?.line ?? 0) - 1] ?? '');
    startConstraintFromText(root, normalizePhrase(line).includes(normalizePhrase(text)) ? line : text);
  }
  if (answer.problem) return <ProblemNote problem={answer.problem} />;
  if (!last) return <p className="muted">Tracing…</p>;
  return (
    <div ref={scrollIntoViewIfFocused} className="stack" aria-busy={!answer.result}>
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
  const debounced = useDebounced(phrase);

  return (
    <section className="stack" aria-label="Trace">
      <label className="cluster trace-box">
        <h2>Who gets this?</h2>
        <span>
          <Search />
          <input
            className="input"
            type="search"
            placeholder="A phrase to look for in every agent’s prompt"
            spellCheck={false}
            value={phrase}
            onChange={(event) => useBoot.setState({ phrase: event.target.value })}
          />
        </span>
      </label>
      {normalizePhrase(debounced) !== '' && <TraceResult {...props} text={debounced} />}
    </section>
  );
}
