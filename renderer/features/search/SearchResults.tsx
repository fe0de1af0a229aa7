import { EyeOff, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommandResult } from '../../../core/api/commands/table.ts';
import { DECISIONS_PSEUDO_PATH, type EntryStatus } from '../../../shared/review/search/entry.ts';
import { getSearchTerms } from '../../../shared/review/search/terms.ts';
import { createUnsearchedFilter } from '../../../shared/sync/fleet/policies.ts';
import { useLatestCommand } from '../../api/hooks.ts';
import type { FleetProject } from '../../state/project.ts';
import { openInbox } from '../../state/review.ts';
import { navigate } from '../../state/route.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Loading } from '../../ui/Note.tsx';
import { getExcludedPaths, setFileSearchable } from './ExcludedFiles.tsx';

type Result = CommandResult<'memory.search'>['results'][number];

const STATUS_BADGES: Record<EntryStatus, [Tone, string]> = {
  approved: ['green', 'Approved'],
  note: ['grey', 'Note'],
  unreviewed: ['amber', 'Unreviewed'],
  superseded: ['grey', 'Superseded'],
};

function openResult({ agent, path, source, line, text }: Result): void {
  if (path === DECISIONS_PSEUDO_PATH) return navigate({ screen: 'history', view: 'decisions', path: undefined });
  // The approved file lacks the agent's undecided lines, so line numbers can differ. Search for the text too.
  if (!source) return openInbox(agent ?? '');
  const find = text.split('\n', 1)[0];
  navigate({ screen: 'files', ...(agent && { member: agent }), path: source, line: String(line), find });
}

function HighlightedText({ text, terms }: { text: string; terms: ReadonlySet<string> }): ReactNode {
  return text
    .split(/([\p{L}\p{N}]+)/u)
    .map((part, at) => (getSearchTerms(part).some((term) => terms.has(term)) ? <mark key={at}>{part}</mark> : part));
}

interface Props {
  readonly fleet: FleetProject;
  readonly agent: string | undefined;
  readonly query: string;
}

export function SearchResults({ fleet: { root, revision, members }, agent, query }: Props): ReactNode {
  const { result, problem } = useLatestCommand('memory.search', { root, agent, query }, revision);
  if (!result) return <Loading title="Reading the files…" problem={problem} />;
  if (result.results.length === 0)
    return (
      <EmptyState icon={SearchX} title="Nothing was found">
        <p>
          Try other words.{' '}
          {agent
            ? `This searches what ${agent} has now, without edits that are not deployed yet.`
            : 'Rejected text is never included.'}
        </p>
      </EmptyState>
    );
  const terms = new Set(getSearchTerms(query));
  return (
    <ul className="results" aria-label="Results">
      {result.results.map((hit) => {
        const { id, line, path, heading, date, status, text, warning } = hit;
        const owner = agent ?? hit.agent;
        const isExcluded = createUnsearchedFilter(getExcludedPaths(members.find(({ name }) => name === owner)))(path);
        return (
          <li key={`${hit.agent} ${id} ${line}`} className="cluster">
            <button type="button" className="grow" onClick={() => openResult(hit)}>
              <p className="text">
                <HighlightedText text={text} terms={terms} />
              </p>
              <p className="muted">
                <strong>{hit.agent ?? 'Shared'}</strong> · {heading ? `${path} › ${heading}` : path}
                {date && ` · ${date}`}
                {warning && <span className="red"> · {warning}</span>}
              </p>
            </button>
            {agent && isExcluded && <Badge tone="grey">Found until the next deployment</Badge>}
            {!hit.isDeployed && <Badge tone="grey">Not deployed</Badge>}
            <Badge tone={STATUS_BADGES[status][0]}>{STATUS_BADGES[status][1]}</Badge>
            <Button
              look="quiet"
              icon={EyeOff}
              disabled={!owner || isExcluded || path === DECISIONS_PSEUDO_PATH}
              aria-label={`Leave ${path} out of ${owner ?? 'an agent'}’s search`}
              onClick={() => owner && setFileSearchable(root, owner, path, false)}
            />
          </li>
        );
      })}
    </ul>
  );
}
