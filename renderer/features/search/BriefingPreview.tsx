import type { ReactNode } from 'react';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { useLatestCommand } from '../../api/hooks.ts';
import type { FleetProject } from '../../state/project.ts';
import { useSearch } from '../../state/search.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Loading } from '../../ui/Note.tsx';
import { Select } from '../../ui/Select.tsx';

const BUDGETS = [500, 1_000, 2_000, 4_000, 8_000, 16_000].map(
  (budget) => [String(budget), `Up to ${formatNumber(budget)} characters`] as const,
);

interface Props {
  readonly fleet: FleetProject;
  readonly agent: string;
  readonly task: string;
}

export function BriefingPreview({ fleet: { root, revision }, agent, task }: Props): ReactNode {
  const budget = useSearch((state) => state.budget);
  const { result, problem } = useLatestCommand('memory.briefing', { root, agent, task, budget }, revision);
  if (!result) return <Loading title="Reading the files…" problem={problem} />;
  // If anything is left out, the last line says so.
  const lines = result.text.split(/^/m);
  const noteIndex = Object.keys(result.leftOut).length > 0 ? lines.length - 1 : undefined;
  return (
    <section className="stack" aria-label="Briefing">
      <div className="cluster">
        <p className="grow muted">
          The {formatNumber(result.text.length)} characters that {agent} would get in a private session, after the next
          deployment.
        </p>
        <Select
          label="Budget"
          value={String(budget)}
          options={BUDGETS}
          onChange={(value) => useSearch.setState({ budget: Number(value) })}
        />
        <CopyButton text={result.text} />
      </div>
      <pre className="prompt card">
        {lines.map((line, at) =>
          line.startsWith('## ') || at === noteIndex ? <strong key={at}>{line}</strong> : line,
        )}
      </pre>
    </section>
  );
}
