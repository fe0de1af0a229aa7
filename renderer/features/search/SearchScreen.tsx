import './search.css';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FleetProject } from '../../state/project.ts';
import { useSearch } from '../../state/search.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Select } from '../../ui/Select.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { BriefingPreview } from './BriefingPreview.tsx';
import { ExcludedFiles } from './ExcludedFiles.tsx';
import { SearchResults } from './SearchResults.tsx';

const selectInput = (input: HTMLInputElement | null): void => input?.select();

export function SearchScreen({ fleet }: { fleet: FleetProject }): ReactNode {
  const { words, isBriefing, ...state } = useSearch();
  const query = useDebounced(words);
  const { members } = fleet;
  const member = members.find(({ name }) => name === state.agent) ?? (isBriefing ? members[0] : undefined);
  const agents = members.map(({ name }) => [name, isBriefing ? `For ${name}` : `What ${name} can find`] as const);
  const shown =
    isBriefing && member ? (
      <BriefingPreview fleet={fleet} agent={member.name} task={query} />
    ) : (
      <SearchResults fleet={fleet} agent={member?.name} query={query} />
    );

  return (
    <div className="pane">
      <header className="bar">
        <h1>Search</h1>
        <span className="muted grow">all files and agent decisions, including text that is cut</span>
        <Button aria-pressed={!isBriefing} onClick={() => useSearch.setState({ isBriefing: false })}>
          Results
        </Button>
        <Button
          aria-pressed={isBriefing}
          disabled={members.length === 0}
          onClick={() => useSearch.setState({ isBriefing: true })}
        >
          Briefing
        </Button>
      </header>
      <div className="page search">
        <div className="cluster">
          <input
            ref={selectInput}
            className="input"
            type="search"
            maxLength={500}
            aria-label={isBriefing ? 'The task' : 'Search for'}
            placeholder={isBriefing ? 'A task, such as “Restore the orders database”' : 'A question, or a few words'}
            value={words}
            onChange={({ target }) => useSearch.setState({ words: target.value })}
          />
          <Select
            label="Agent"
            value={member?.name ?? ''}
            options={isBriefing ? agents : [['', 'The whole fleet'], ...agents]}
            onChange={(agent) => useSearch.setState({ agent })}
          />
        </div>
        {member && <ExcludedFiles root={fleet.root} member={member} />}
        {query.trim() ? (
          shown
        ) : (
          <EmptyState
            icon={Search}
            title={isBriefing ? 'Preview the briefing for a task' : 'Search your agents’ memory'}
          >
            <p>
              {isBriefing
                ? 'A briefing gives an agent the relevant constraints, its last checkpoint, earlier attempts, decisions and facts, within a size budget.'
                : 'Connected agents can run the same search on their own files. Choose an agent to see exactly what it finds.'}
            </p>
          </EmptyState>
        )}
      </div>
    </div>
  );
}
