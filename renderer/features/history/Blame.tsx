import { useState, type ReactNode } from 'react';
import { useCommand } from '../../api/hooks.ts';
import type { LoadedProject } from '../../state/project.ts';
import { Button } from '../../ui/Button.tsx';
import { Excerpt, toPlainLine } from '../../ui/Excerpt.tsx';
import { ProblemNote } from '../../ui/Note.tsx';
import { formatLocalDate } from '../../ui/time.tsx';

const PAGE_SIZE = 1_000;

interface Props {
  readonly project: LoadedProject;
  readonly path: string;
  readonly onSelect: (id: string) => void;
}

/** The current file, with the author of each group of lines. One version may have lines that were decided differently. */
export function Blame({ project: { root, revision }, path, onSelect }: Props): ReactNode {
  const [maxLines, setMaxLines] = useState(PAGE_SIZE);
  const { result, problem } = useCommand('history.lines', { root, path }, revision);
  if (problem) return <ProblemNote problem={problem} />;
  const runs: NonNullable<typeof result>['lines'][] = [];
  for (const line of result?.lines.slice(0, maxLines) ?? []) {
    const run = runs.at(-1);
    if (run && (line.text.trim() === '' || (run[0]?.id === line.id && run[0]?.by === line.by))) run.push(line);
    else runs.push([line]);
  }
  return (
    <section className="blame" aria-label="Who wrote each line">
      {runs.map((run) => {
        const { id, by, time, line } = run[0] ?? {};
        return (
          <div key={line}>
            <button type="button" disabled={!id} onClick={() => id && onSelect(id)}>
              <strong>{by ?? 'Not in the history yet'}</strong>
              <span className="muted">{time && formatLocalDate(time)}</span>
            </button>
            <Excerpt label={`From line ${line}`} lines={run.map(toPlainLine)} />
          </div>
        );
      })}
      {result && result.lines.length > maxLines && <Button onClick={() => setMaxLines(maxLines * 4)}>Show more</Button>}
    </section>
  );
}
