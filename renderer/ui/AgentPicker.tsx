import type { ReactNode } from 'react';
import { isSameTitle } from '../../shared/base/text/format.ts';
import { Button } from './Button.tsx';

interface Props {
  /** All agents in the fleet. */
  readonly agents: readonly string[];
  /** Empty means all agents. */
  readonly value: readonly string[];
  readonly onChange: (chosen: string[]) => void;
}

export function AgentPicker({ agents, value: chosen, onChange }: Props): ReactNode {
  const unknownAgents = chosen.filter((name) => !agents.some((agent) => isSameTitle(agent, name)));
  return (
    <div className="field agent-choice" role="group" aria-label="Agents">
      <span>Agents</span>
      <div className="cluster toggles">
        <Button aria-pressed={chosen.length === 0} onClick={() => onChange([])}>
          All
        </Button>
        {[...agents, ...unknownAgents].map((name) => {
          const others = chosen.filter((each) => !isSameTitle(each, name));
          const isChosen = others.length < chosen.length;
          return (
            <Button key={name} aria-pressed={isChosen} onClick={() => onChange(isChosen ? others : [...chosen, name])}>
              {name}
            </Button>
          );
        })}
      </div>
      {unknownAgents.length > 0 && (
        <p>
          <span className="red">This fleet has no agent called {unknownAgents.join(' or ')}.</span>
        </p>
      )}
    </div>
  );
}
