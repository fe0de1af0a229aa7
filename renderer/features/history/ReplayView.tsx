import './ledger.css';
import { Rewind } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Replay } from '../../../core/fleet/memory/replay.ts';
import { hasMatchers, severityOf } from '../../../shared/documents/constraints/constraint.ts';
import { useLatestAnswer } from '../../api/hooks.ts';
import { fateOf, StatusBadge } from '../../components/file-status.tsx';
import { SeverityBadge } from '../../components/SeverityBadge.tsx';
import { useMember, type Fleet } from '../../state/project.ts';
import { go, useRoute } from '../../state/route.ts';
import { When } from '../../ui/Ago.tsx';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { Select } from '../../ui/Select.tsx';
import { NoAgents } from '../../widgets/NoAgents.tsx';
import { DecisionCard } from './DecisionCard.tsx';
import { Events } from './Events.tsx';

const goTo = (time: string | undefined, member = useRoute.getState().member): void =>
  go({ view: 'replay', member, time }, 'replaceState');

/** As a field for a local time wants it. */
const localOf = (time: string | undefined): string =>
  time ? new Date(time).toLocaleString('sv').slice(0, 16).replace(' ', 'T') : '';

/** While it has the focus it shows what is typed: on its way to 2026, a year is 0002, 0020 and 0202. */
function MomentField({ time }: { time: string | undefined }): ReactNode {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      className="input moment"
      type="datetime-local"
      max="9999-12-31T23:59"
      aria-label="The moment"
      value={typed ?? localOf(time)}
      onChange={({ target: { value } }) => {
        setTyped(value);
        if (/^[1-9]/.test(value)) goTo(new Date(`${value}:59.999`).toISOString());
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

function InForce({ replay: { boot, constraints, deployment, snapshotAt } }: { replay: Replay }): ReactNode {
  const [showsText, setShowsText] = useState(false);
  return (
    <aside className="stack">
      <section className="card stack" aria-label="What booted">
        <div>
          <h2>What booted</h2>
          <p className="muted">
            A main session of {boot.runtime}, with deployment {deployment} and the files of <When time={snapshotAt} />.
          </p>
        </div>
        {boot.files.map((file) => (
          <p key={file.name} className="cluster">
            <LongName className="grow" name={file.name} />
            <StatusBadge status={fateOf(file)} compact />
          </p>
        ))}
        <Button onClick={() => setShowsText(true)}>Read the exact text…</Button>
      </section>
      <section className="card stack" aria-label="Constraints in force">
        <h2>Constraints in force</h2>
        {constraints.map((rule, at) => (
          <p key={at} className="cluster" title={rule.reason}>
            <span className="grow">{rule.title}</span>
            {hasMatchers(rule) && <SeverityBadge verdict={severityOf(rule)} />}
          </p>
        ))}
        {constraints.length === 0 && <p className="muted">There was none.</p>}
      </section>
      {showsText && (
        <Dialog title="What booted" wide onClose={() => setShowsText(false)}>
          <pre className="prompt card">{boot.prompt}</pre>
        </Dialog>
      )}
    </aside>
  );
}

function Moment({ fleet: { root, revision, members }, agent }: { fleet: Fleet; agent: string }): ReactNode {
  const time = useRoute((route) => route.time);
  const { result, problem } = useLatestAnswer('ledger.replay', { root, agent, at: time ?? 'now' }, revision);
  const [latest] = result?.decisions ?? [];
  return (
    <div className="pane">
      <header className="bar">
        <h1>Replay</h1>
        <span className="muted grow">what an agent knew, and what it did</span>
        <Select
          label="Agent"
          value={agent}
          options={members.map(({ name }) => [name, name] as const)}
          onChange={(name) => goTo(time, name)}
        />
        <MomentField time={time ?? result?.at} />
        <Button aria-pressed={!time} onClick={() => goTo(undefined)}>
          Now
        </Button>
      </header>
      {result?.doubt && (
        <Note tone="red" banner>
          {result.doubt}
        </Note>
      )}
      {problem && problem.kind !== 'missing' && <ProblemNote problem={problem} banner />}
      {problem?.kind === 'missing' && (
        <Empty icon={Rewind} title="There is nothing to replay">
          <p>
            {problem.message} {problem.next}
          </p>
        </Empty>
      )}
      {!result && !problem && <Empty title="Reading the ledger…" busy />}
      {result && (
        <div className="page replay">
          <div className="stack">
            {latest && <h2>Its last decision</h2>}
            {latest && <DecisionCard decision={latest} />}
            <h2>What led up to this moment</h2>
            <Events replay={result} onGoTo={goTo} />
            {result.hasEarlier && <Button onClick={() => goTo(result.events.at(-1)?.time)}>Go further back</Button>}
          </div>
          <InForce replay={result} />
        </div>
      )}
    </div>
  );
}

export function ReplayView({ fleet }: { fleet: Fleet }): ReactNode {
  const agent = useMember(fleet)?.name;
  return agent ? <Moment key={agent} fleet={fleet} agent={agent} /> : <NoAgents icon={Rewind} />;
}
