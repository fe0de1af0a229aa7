import { EyeOff, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ResultOf } from '../../../core/api/commands/table.ts';
import { DECISIONS, type Status } from '../../../shared/review/search/entry.ts';
import { termsOf } from '../../../shared/review/search/terms.ts';
import { leftOutBy } from '../../../shared/sync/fleet/policies.ts';
import { useLatestAnswer } from '../../api/hooks.ts';
import type { Fleet } from '../../state/project.ts';
import { openInbox } from '../../state/review.ts';
import { go } from '../../state/route.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { ProblemNote } from '../../ui/Note.tsx';
import { setSearched, unsearchedOf } from './Unsearched.tsx';

type Result = ResultOf<'memory.search'>['results'][number];

const STATUSES: Record<Status, [Tone, string]> = {
  approved: ['green', 'Approved'],
  unreviewed: ['amber', 'Unreviewed'],
  superseded: ['grey', 'Superseded'],
};

function open({ agent, path, source, line, text }: Result): void {
  if (path === DECISIONS) return go({ screen: 'history', view: 'decisions', path: undefined });
  // The approved file lacks the agent's undecided lines, so its line numbers can differ.
  if (source)
    return go({
      screen: 'files',
      ...(agent && { member: agent }),
      path: source,
      line: String(line),
      find: text.split('\n', 1)[0],
    });
  openInbox(agent ?? '');
}

function Marked({ text, terms }: { text: string; terms: ReadonlySet<string> }): ReactNode {
  return text
    .split(/([\p{L}\p{N}]+)/u)
    .map((part, at) => (termsOf(part).some((term) => terms.has(term)) ? <mark key={at}>{part}</mark> : part));
}

export function Results({
  fleet: { root, revision, members },
  agent,
  query,
}: {
  fleet: Fleet;
  agent: string | undefined;
  query: string;
}): ReactNode {
  const { result, problem } = useLatestAnswer('memory.search', { root, agent, query }, revision);
  if (problem) return <ProblemNote problem={problem} />;
  if (!result) return <Empty title="Reading the files…" busy />;
  if (result.results.length === 0)
    return (
      <Empty icon={SearchX} title="Nothing was found">
        <p>
          Try other words.{' '}
          {agent
            ? `This is what ${agent} finds now, without what has yet to reach it.`
            : 'Text that you have rejected is never found.'}
        </p>
      </Empty>
    );
  const terms = new Set(termsOf(query));
  return (
    <ul className="results" aria-label="Results">
      {result.results.map((found) => {
        const { id, line, path, heading, date, status, text, warning } = found;
        const owner = agent ?? found.agent;
        const isLeaving = leftOutBy(unsearchedOf(members.find(({ name }) => name === owner)))(path);
        return (
          <li key={`${found.agent} ${id} ${line}`} className="cluster">
            <button type="button" className="grow" onClick={() => open(found)}>
              <p className="text">
                <Marked text={text} terms={terms} />
              </p>
              <p className="muted">
                <strong>{found.agent ?? 'Shared'}</strong> · {heading ? `${path} › ${heading}` : path}
                {date && ` · ${date}`}
                {warning && <span className="red"> · {warning}</span>}
              </p>
            </button>
            {agent && isLeaving && <Badge tone="grey">Found until the next deployment</Badge>}
            {!found.isDeployed && <Badge tone="grey">Not deployed</Badge>}
            <Badge tone={STATUSES[status][0]}>{STATUSES[status][1]}</Badge>
            <Button
              look="quiet"
              icon={EyeOff}
              disabled={!owner || isLeaving || path === DECISIONS}
              aria-label={`Leave ${path} out of ${owner ?? 'an agent'}’s search`}
              onClick={() => owner && setSearched(root, owner, path, false)}
            />
          </li>
        );
      })}
    </ul>
  );
}
