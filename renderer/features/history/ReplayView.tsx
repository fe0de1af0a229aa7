import './ledger.css';
import { Rewind } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { AgentReplay } from '../../../core/fleet/memory/replay.ts';
import { getSeverity, hasMatchers } from '../../../shared/documents/constraints/constraint.ts';
import { useLatestCommand } from '../../api/hooks.ts';
import { getLoadStatus, StatusBadge } from '../../components/file-status.tsx';
import { SeverityBadge } from '../../components/SeverityBadge.tsx';
import { useMember, type FleetProject } from '../../state/project.ts';
import { navigate, useRoute } from '../../state/route.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { Section } from '../../ui/Section.tsx';
import { Select, toNameOptions } from '../../ui/Select.tsx';
import { Timestamp } from '../../ui/time.tsx';
import { NoAgents } from '../../widgets/NoAgents.tsx';
import { DecisionCard } from './DecisionCard.tsx';
import { LedgerEvents } from './LedgerEvents.tsx';

const goToMoment = (time: string | undefined, member = useRoute.getState().member): void =>
  navigate({ view: 'replay', member, time }, 'replaceState');

/** The format of a `datetime-local` input. */
const toLocalInputValue = (time: string | undefined): string =>
  time ? new Date(time).toLocaleString('sv').slice(0, 16).replace(' ', 'T') : '';

/** Keeps the typed value while it has the focus, because typing the year 2026 passes through 0002, 0020 and 0202. */
function MomentField({ time }: { time: string | undefined }): ReactNode {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      className="input moment"
      type="datetime-local"
      max="9999-12-31T23:59"
      aria-label="Time to replay"
      value={typed ?? toLocalInputValue(time)}
      onChange={({ target: { value } }) => {
        setTyped(value);
        if (/^[1-9]/.test(value)) goToMoment(new Date(`${value}:59.999`).toISOString());
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

function ReplayContext({ replay: { boot, constraints, deployment, snapshotAt } }: { replay: AgentReplay }): ReactNode {
  const [showsText, setShowsText] = useState(false);
  return (
    <aside className="stack">
      <section className="card stack" aria-label="What was loaded">
        <div>
          <h2>What was loaded</h2>
          <p className="muted">
            A main session of {boot.runtime}, with deployment {deployment} and the files as of{' '}
            <Timestamp time={snapshotAt} />.
          </p>
        </div>
        {boot.files.map((file) => (
          <p key={file.name} className="cluster">
            <LongName className="grow" name={file.name} />
            <StatusBadge status={getLoadStatus(file)} compact />
          </p>
        ))}
        <Button onClick={() => setShowsText(true)}>Read the exact text…</Button>
      </section>
      <Section className="card stack" title="Constraints in force">
        {constraints.map((constraint, at) => (
          <p key={at} className="cluster" title={constraint.reason}>
            <span className="grow">{constraint.title}</span>
            {hasMatchers(constraint) && <SeverityBadge verdict={getSeverity(constraint)} />}
          </p>
        ))}
        {constraints.length === 0 && <p className="muted">There were none.</p>}
      </Section>
      {showsText && (
        <Dialog title="What was loaded" wide onClose={() => setShowsText(false)}>
          <pre className="prompt card">{boot.prompt}</pre>
        </Dialog>
      )}
    </aside>
  );
}

function ReplayPane({ fleet: { root, revision, members }, agent }: { fleet: FleetProject; agent: string }): ReactNode {
  const time = useRoute((route) => route.time);
  const { result, problem } = useLatestCommand('ledger.replay', { root, agent, at: time ?? 'now' }, revision);
  const [latest] = result?.decisions ?? [];
  return (
    <div className="pane">
      <header className="bar">
        <h1>Replay</h1>
        <span className="muted grow">what an agent knew, and what it did</span>
        <Select
          label="Agent"
          value={agent}
          options={toNameOptions(members)}
          onChange={(name) => goToMoment(time, name)}
        />
        <MomentField time={time ?? result?.at} />
        <Button aria-pressed={!time} onClick={() => goToMoment(undefined)}>
          Now
        </Button>
      </header>
      {result?.ledgerProblem && (
        <Note tone="red" banner>
          {result.ledgerProblem}
        </Note>
      )}
      {problem && problem.kind !== 'missing' && <ProblemNote problem={problem} banner />}
      {problem?.kind === 'missing' && (
        <EmptyState icon={Rewind} title="There is nothing to replay">
          <p>
            {problem.message} {problem.next}
          </p>
        </EmptyState>
      )}
      {!result && !problem && <EmptyState title="Reading the ledger…" busy />}
      {result && (
        <div className="page replay">
          <div className="stack">
            {latest && <h2>Its last decision</h2>}
            {latest && <DecisionCard decision={latest} />}
            <h2>What led up to this moment</h2>
            <LedgerEvents replay={result} onGoTo={goToMoment} />
            {result.hasEarlier && (
              <Button onClick={() => goToMoment(result.events.at(-1)?.time)}>Go further back</Button>
            )}
          </div>
          <ReplayContext replay={result} />
        </div>
      )}
    </div>
  );
}

export function ReplayView({ fleet }: { fleet: FleetProject }): ReactNode {
  const agent = useMember(fleet)?.name;
  return agent ? <ReplayPane key={agent} fleet={fleet} agent={agent} /> : <NoAgents icon={Rewind} />;
}
