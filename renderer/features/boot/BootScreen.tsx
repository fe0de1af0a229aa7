import './boot.css';
import { Check, Gauge } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { pluralize } from '../../../shared/base/text/format.ts';
import { bootForecast, buildForecast, type Forecast } from '../../../shared/preview/boot/forecast.ts';
import { checkPins } from '../../../shared/preview/pins/check.ts';
import { estimateBootCost } from '../../../shared/preview/trace/cost.ts';
import { getVersionChange } from '../../../shared/preview/upgrade/upgrade.ts';
import type { ProfileEvidence } from '../../../shared/runtimes/common/boot/boot.ts';
import { findRuntime, formatRuntimeSpec, getProfile } from '../../../shared/runtimes/runtimes.ts';
import { callCommand } from '../../api/client.ts';
import { StatusBadge } from '../../components/file-status.tsx';
import { FolderRuntimePicker, getVersionOptions, SessionPicker } from '../../components/pickers.tsx';
import { openCompareDialog } from '../../dialogs/CompareDialog.tsx';
import { openFitDialog } from '../../dialogs/FitDialog.tsx';
import { toastError } from '../../state/app.ts';
import { getForecast } from '../../state/boot-preview.ts';
import { useSession, type PreviewOverrides } from '../../state/boot.ts';
import {
  getSyncState,
  refreshProject,
  useMember,
  type LoadedProject,
  type ProjectMember,
} from '../../state/project.ts';
import { useUndecidedChanges } from '../../state/review.ts';
import { navigate } from '../../state/route.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { Note, ProblemNote, Warnings } from '../../ui/Note.tsx';
import { Section } from '../../ui/Section.tsx';
import { Select, toNameOptions } from '../../ui/Select.tsx';
import { NoAgents } from '../../widgets/NoAgents.tsx';
import { TraceSection } from '../../widgets/TraceSection.tsx';
import { BootSummary } from './BootSummary.tsx';
import { BudgetTable } from './BudgetTable.tsx';
import { ExactText } from './ExactText.tsx';
import { LostText } from './LostText.tsx';
import { PinTable } from './PinTable.tsx';
import { RatesDialog, useRates } from './RatesDialog.tsx';
import { WhatIf } from './WhatIf.tsx';

const EVIDENCE_LABELS: Partial<Record<ProfileEvidence, string>> = {
  nearest: 'Nearest known version',
  read: 'Unverified',
};

function AfterCompaction({ forecast }: { forecast: Forecast }): ReactNode {
  const reminder = useMemo(() => {
    if (!forecast.profile.sessions.includes('after-compaction')) return undefined;
    return bootForecast(forecast, 'after-compaction').refresh;
  }, [forecast]);
  return (
    <Section className="stack" title="After compaction">
      <p className="muted">{forecast.profile.compaction}</p>
      {reminder && (
        <details>
          <summary>It also repeats {pluralize(reminder.length, 'character')} in a separate message</summary>
          <pre className="prompt card">{reminder}</pre>
        </details>
      )}
    </Section>
  );
}

function LimitsBadge({ project, forecast }: { project: LoadedProject; forecast: Forecast }): ReactNode {
  if (forecast.profile.evidence === 'custom') return <Badge tone="grey">Limits from steward.yaml</Badge>;
  if (!forecast.configured) return <Badge tone="grey">Default limits</Badge>;
  if (forecast.staleReason) return <Badge tone="grey">Limits as last reported</Badge>;
  const label = project.kind === 'fleet' ? 'Limits reported by its machine' : 'Limits from its config';
  return <StatusBadge status={{ tone: 'green', icon: Check, label }} />;
}

function MemberBoot({ project, member }: { project: LoadedProject; member: ProjectMember }): ReactNode {
  const { bootInput } = member;
  const realProfile = getProfile(bootInput.runtime);
  const session = useSession(realProfile);
  const rates = useRates(member);
  const [overrides, setOverrides] = useState<PreviewOverrides>({});
  const [shows, setShows] = useState({ text: false, whatIf: false, rates: false });
  const forecast = useMemo(() => buildForecast(bootInput, overrides), [bootInput, overrides]);
  const pins = useMemo(() => checkPins(bootInput, overrides), [bootInput, overrides]);
  const boot = useMemo(() => bootForecast(forecast, session), [forecast, session]);
  const bootAfterEdits = useMemo(
    () =>
      forecast.requested.length > 0
        ? bootForecast(buildForecast(bootInput, { ...overrides, editsMade: true }), session)
        : boot,
    [bootInput, overrides, session, forecast, boot],
  );
  const cost = useMemo(() => estimateBootCost(boot, rates), [boot, rates]);
  const preview = { forecast, boot };
  const { profile } = forecast;
  const liveChanges = useUndecidedChanges(project).filter((change) => change.agent === member.name && !change.held);
  const [runtime, realRuntime] = [formatRuntimeSpec(profile), formatRuntimeSpec(realProfile)];
  const isOtherVersion = runtime !== realRuntime;
  const hasOtherLimits = Object.keys(overrides.limits ?? {}).length > 0;
  const isWhatIf = isOtherVersion || hasOtherLimits;
  const isReported = getSyncState(member)?.expected.machine?.version !== undefined;
  const change = getVersionChange(bootInput);

  const open = (name: string): void =>
    navigate({ screen: 'files', member: member.name, path: forecast.sources[name], at: 'cut' });
  const compare = (): void => openCompareDialog(member.name);
  // Fixes are calculated for the real boot, so none is offered in a what-if preview.
  const fit = isWhatIf ? undefined : (file: string): void => openFitDialog(member.name, file);
  function keepVersion(): void {
    const input = { root: project.root, agent: member.name, runtime };
    callCommand('fleet.setRuntime', input).then(refreshProject, toastError);
  }
  function toggleWhatIf(): void {
    if (shows.whatIf) setOverrides({});
    setShows({ ...shows, whatIf: !shows.whatIf });
  }

  return (
    <div className="pane">
      <header className="bar flex-wrap boot-bar">
        <h1>Boot</h1>
        <Select
          label={project.kind === 'fleet' ? 'Agent' : 'Workspace'}
          value={member.name}
          options={toNameOptions(project.members)}
          onChange={(name) => navigate({ member: name, path: undefined })}
        />
        {project.kind === 'folder' ? (
          <FolderRuntimePicker project={project} member={member} />
        ) : (
          <Select
            label="Runtime"
            value={runtime}
            options={getVersionOptions(realProfile, profile)}
            onChange={(next) => setOverrides({ ...overrides, runtime: next === realRuntime ? undefined : next })}
          />
        )}
        <SessionPicker profile={profile} />
        {EVIDENCE_LABELS[profile.evidence] && <Badge tone="amber">{EVIDENCE_LABELS[profile.evidence]}</Badge>}
        {hasOtherLimits ? (
          <Badge tone="grey">What-if limits</Badge>
        ) : (
          <LimitsBadge project={project} forecast={forecast} />
        )}
        <span className="cluster views">
          <Button aria-pressed={shows.whatIf} onClick={toggleWhatIf}>
            What if
          </Button>
          {(change ?? (findRuntime(realProfile)?.versions.length ?? 0) > 1) && (
            <Button onClick={compare}>Compare versions</Button>
          )}
          <Button aria-pressed={shows.text} onClick={() => setShows({ ...shows, text: !shows.text })}>
            Exact text
          </Button>
        </span>
      </header>
      {shows.whatIf && <WhatIf real={getForecast(member)} overrides={overrides} onChange={setOverrides} />}
      {member.problem && <ProblemNote problem={member.problem} banner />}
      {boot.staleReason && (
        <Note tone="amber" banner>
          {boot.staleReason}, so Steward cannot tell what {member.name} loads.{' '}
          <LinkButton onClick={() => navigate({ screen: 'fleet' })}>See what to do</LinkButton>
        </Note>
      )}
      {change && (
        <Note tone="amber" banner>
          {member.name}’s machine now reports {realProfile.version}, but steward.yaml says{' '}
          {getProfile(change.from).version}. <LinkButton onClick={compare}>See what changed</LinkButton>
        </Note>
      )}
      {isOtherVersion && (
        <Note tone="grey" banner>
          This is how {member.name} would boot on {profile.version}, with its current files. Nothing is saved.{' '}
          {project.kind === 'fleet' && !isReported && (
            <LinkButton onClick={keepVersion}>Record that it runs this version</LinkButton>
          )}
        </Note>
      )}
      <div className="page">
        <BootSummary preview={preview} cost={cost} pins={pins} onPrice={() => setShows({ ...shows, rates: true })} />
        {shows.text ? (
          <ExactText boot={boot} undecided={new Set(liveChanges.flatMap(({ added }) => added))} />
        ) : (
          <>
            <BudgetTable
              preview={preview}
              cost={cost}
              pins={pins}
              undecided={(name) => liveChanges.filter(({ path }) => path === name).length}
              onOpen={open}
            />
            <TraceSection project={project} overrides={isWhatIf ? { agent: member.name, ...overrides } : undefined} />
            <LostText preview={preview} bootAfterEdits={bootAfterEdits} onOpen={open} onFit={fit} />
            {project.kind === 'fleet' && (
              <PinTable fleet={project} member={member} forecast={forecast} pins={pins} onFit={fit} />
            )}
            <AfterCompaction forecast={forecast} />
          </>
        )}
        <Warnings texts={forecast.block?.notes.map((note) => `${note}.`) ?? []} />
        <section className="assumptions">
          <h2>What this preview assumes</h2>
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

export function BootScreen({ project }: { project: LoadedProject }): ReactNode {
  const member = useMember(project);
  if (!member) return <NoAgents icon={Gauge} />;
  const key = `${member.name} ${formatRuntimeSpec(getProfile(member.bootInput.runtime))}`;
  return <MemberBoot key={key} project={project} member={member} />;
}
