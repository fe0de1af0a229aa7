import './boot.css';
import { Check, Gauge } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { bootOf, forecastOf } from '../../../shared/preview/boot/forecast.ts';
import { pinStates } from '../../../shared/preview/pins/check.ts';
import { costOf } from '../../../shared/preview/trace/cost.ts';
import { versionChangeOf } from '../../../shared/preview/upgrade/upgrade.ts';
import type { Evidence } from '../../../shared/runtimes/common/boot/boot.ts';
import { profileFor, runtimeOf, specOf } from '../../../shared/runtimes/runtimes.ts';
import { call } from '../../api/client.ts';
import { NoAgents } from '../../components/NoAgents.tsx';
import { FolderRuntimePicker, SessionPicker, versionOptions } from '../../components/pickers.tsx';
import { PinTable } from '../../components/PinTable.tsx';
import { TraceSection } from '../../components/TraceSection.tsx';
import { openDialog, toastError } from '../../state/app.ts';
import { useSession } from '../../state/boot.ts';
import { mainBootOf } from '../../state/outlook.ts';
import { refresh, useMember, type Member, type Project } from '../../state/project.ts';
import { useUndecided } from '../../state/review.ts';
import { go } from '../../state/route.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { Select } from '../../ui/Select.tsx';
import { AfterCompaction } from './AfterCompaction.tsx';
import { BudgetTable } from './BudgetTable.tsx';
import { ExactText } from './ExactText.tsx';
import { Figures } from './Figures.tsx';
import { LostText } from './LostText.tsx';
import { RatesDialog, useRates } from './RatesDialog.tsx';
import { WhatIf, type Supposed } from './WhatIf.tsx';

const DOUBTS: Partial<Record<Evidence, string>> = { nearest: 'Nearest known rules', read: 'Unverified' };

function MemberBoot({ project, member }: { project: Project; member: Member }): ReactNode {
  const { subject } = member;
  const own = profileFor(subject.runtime);
  const session = useSession(own);
  const rates = useRates(member);
  const [supposed, setSupposed] = useState<Supposed>({});
  const [shows, setShows] = useState({ text: false, whatIf: false, rates: false });
  const forecast = useMemo(() => forecastOf(subject, supposed), [subject, supposed]);
  const pins = useMemo(() => pinStates(subject, supposed), [subject, supposed]);
  const boot = useMemo(() => bootOf(forecast, session), [forecast, session]);
  const wanted = useMemo(
    () => (forecast.owed.length > 0 ? bootOf(forecastOf(subject, { ...supposed, owedMade: true }), session) : boot),
    [subject, supposed, session, forecast, boot],
  );
  const cost = useMemo(() => costOf(boot, rates), [boot, rates]);
  const [outlook, { profile }] = [{ forecast, boot }, forecast];
  const live = useUndecided(project).filter((change) => change.agent === member.name && !change.held);
  const isOtherVersion = specOf(profile) !== specOf(own);
  const isSupposed = isOtherVersion || Object.keys(supposed.limits ?? {}).length > 0;
  const isReported = subject.kind === 'agent' && subject.standing.expected.machine?.version !== undefined;
  const change = versionChangeOf(subject);

  const open = (name: string): void =>
    go({ screen: 'files', member: member.name, path: forecast.sources[name], at: 'cut' });
  const compare = (): void => openDialog({ kind: 'compare', member: member.name });
  // A fix is worked out for the real boot, so none is offered for a supposed one.
  const fit = isSupposed ? undefined : (file: string): void => openDialog({ kind: 'fit', member: member.name, file });
  function keepVersion(): void {
    call('fleet.setRuntime', { root: project.root, agent: member.name, runtime: specOf(profile) }).then(
      refresh,
      toastError,
    );
  }
  function toggleWhatIf(): void {
    if (shows.whatIf) setSupposed({});
    setShows({ ...shows, whatIf: !shows.whatIf });
  }

  return (
    <div className="pane">
      <header className="bar boot-bar">
        <h1>Boot</h1>
        <Select
          label={project.kind === 'fleet' ? 'Agent' : 'Workspace'}
          value={member.name}
          options={project.members.map(({ name }) => [name, name])}
          onChange={(name) => go({ member: name, path: undefined })}
        />
        {project.kind === 'folder' ? (
          <FolderRuntimePicker project={project} member={member} />
        ) : (
          <Select
            label="Runtime"
            value={specOf(profile)}
            options={versionOptions(own, profile)}
            onChange={(runtime) => setSupposed({ ...supposed, runtime: runtime === specOf(own) ? undefined : runtime })}
          />
        )}
        <SessionPicker profile={profile} />
        {DOUBTS[profile.evidence] && <Badge tone="amber">{DOUBTS[profile.evidence]}</Badge>}
        {supposed.limits && Object.keys(supposed.limits).length > 0 ? (
          <Badge tone="grey">Limits that you gave</Badge>
        ) : forecast.configured && profile.evidence !== 'custom' && !boot.unheard ? (
          <Badge tone="green" icon={Check}>
            {project.kind === 'fleet' ? 'Limits reported by its machine' : 'Limits from its config'}
          </Badge>
        ) : (
          <Badge tone="grey">
            {profile.evidence === 'custom'
              ? 'Limits from steward.yaml'
              : forecast.configured
                ? 'Limits as last reported'
                : 'Default limits'}
          </Badge>
        )}
        <span className="cluster views">
          <Button aria-pressed={shows.whatIf} onClick={toggleWhatIf}>
            What if
          </Button>
          {(change ?? (runtimeOf(own)?.versions.length ?? 0) > 1) && (
            <Button onClick={compare}>Compare versions</Button>
          )}
          <Button aria-pressed={shows.text} onClick={() => setShows({ ...shows, text: !shows.text })}>
            Exact text
          </Button>
        </span>
      </header>
      {shows.whatIf && <WhatIf real={mainBootOf(subject).forecast} supposed={supposed} onChange={setSupposed} />}
      {member.problem && <ProblemNote problem={member.problem} banner />}
      {boot.unheard && (
        <Note tone="amber" banner>
          {boot.unheard}, so what {member.name} boots from is unknown.{' '}
          <button type="button" className="link" onClick={() => go({ screen: 'fleet' })}>
            See what to do
          </button>
        </Note>
      )}
      {change && (
        <Note tone="amber" banner>
          {member.name}’s machine now reports {own.version}, and steward.yaml says {profileFor(change.from).version}.{' '}
          <button type="button" className="link" onClick={compare}>
            See what changed
          </button>
        </Note>
      )}
      {isOtherVersion && (
        <Note tone="grey" banner>
          This is how {member.name} would boot on {profile.version}, with its files as they are. Nothing is saved.{' '}
          {project.kind === 'fleet' && !isReported && (
            <button type="button" className="link" onClick={keepVersion}>
              It runs this version
            </button>
          )}
        </Note>
      )}
      <div className="page">
        <Figures outlook={outlook} cost={cost} pins={pins} onPrice={() => setShows({ ...shows, rates: true })} />
        {shows.text ? (
          <ExactText boot={boot} undecided={new Set(live.flatMap(({ added }) => added))} />
        ) : (
          <>
            <BudgetTable
              outlook={outlook}
              cost={cost}
              pins={pins}
              undecided={(name) => live.filter(({ path }) => path === name).length}
              onOpen={open}
            />
            <TraceSection project={project} supposed={isSupposed ? { agent: member.name, ...supposed } : undefined} />
            <LostText outlook={outlook} wanted={wanted} onOpen={open} onFit={fit} />
            {project.kind === 'fleet' && (
              <PinTable fleet={project} member={member} forecast={forecast} pins={pins} onFit={fit} />
            )}
            <AfterCompaction forecast={forecast} />
          </>
        )}
        {forecast.block?.notes.map((note) => (
          <Note key={note} tone="amber">
            {note}.
          </Note>
        ))}
        <section className="assumptions">
          <h2>What this rests on</h2>
          <ul className="muted">
            {project.kind === 'fleet' && (
              <li>This is the workspace as it will be after the next deployment, with the agent’s undecided changes</li>
            )}
            {[...new Set(boot.assumptions)].map((assumption) => (
              <li key={assumption}>{assumption}</li>
            ))}
          </ul>
        </section>
      </div>
      {shows.rates && (
        <RatesDialog
          project={project}
          member={member}
          boot={boot}
          onClose={() => setShows({ ...shows, rates: false })}
        />
      )}
    </div>
  );
}

export function BootScreen({ project }: { project: Project }): ReactNode {
  const member = useMember(project);
  if (!member) return <NoAgents icon={Gauge} />;
  return (
    <MemberBoot
      key={`${member.name} ${specOf(profileFor(member.subject.runtime))}`}
      project={project}
      member={member}
    />
  );
}
