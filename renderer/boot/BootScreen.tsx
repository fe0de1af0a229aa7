import './boot.css';
import { Check, Gauge } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { isLosing, survivalOf } from '../../shared/boot/boot.ts';
import { profileFor, specOf } from '../../shared/boot/runtimes.ts';
import { bootOf, forecastOf } from '../../shared/boot/subject.ts';
import { number, percent } from '../../shared/text/wording.ts';
import { call } from '../api/client.ts';
import { go } from '../app/route.ts';
import { toastError } from '../app/store.ts';
import { NoAgents } from '../fleet/NoAgents.tsx';
import { refresh, useMember, type Member, type Project } from '../project/store.ts';
import { useUndecided } from '../review/store.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { Select } from '../ui/Select.tsx';
import { BudgetTable } from './BudgetTable.tsx';
import { ExactText } from './ExactText.tsx';
import { LostText } from './LostText.tsx';
import { FillMeter } from './Meter.tsx';
import type { Outlook } from './outlook.ts';
import { RuntimePicker, SessionPicker } from './pickers.tsx';
import { chooseRuntime, chosenRuntime, useBoot } from './store.ts';

function Figures({ outlook: { boot, forecast } }: { outlook: Outlook }): ReactNode {
  const tried = boot.files.filter((file) => file.status === 'whole' || isLosing(file));
  const losing = tried.filter(isLosing).length;
  return (
    <div className="figures">
      <div>
        <p className="figure">{tried.length > 0 ? percent(survivalOf(boot)) : '–'}</p>
        of the boot files arrives
      </div>
      <div>
        <p className="figure">{number(boot.budget.spent)}</p>
        of {number(boot.budget.total ?? 0)} characters spent
        <FillMeter used={boot.budget.spent} of={boot.budget.total ?? 0} label="of the budget is spent" />
      </div>
      {forecast.block?.text && (
        <div>
          <p className="figure">{number(forecast.block.text.length)}</p>
          characters in the boot block
        </div>
      )}
      <div>
        <p className={`figure ${losing > 0 ? 'red' : ''}`}>
          {losing} of {tried.length}
        </p>
        boot files cut
      </div>
    </div>
  );
}

function MemberBoot({ project, member }: { project: Project; member: Member }): ReactNode {
  const session = useBoot((state) => state.session);
  const chosen = useBoot((state) => chosenRuntime(state, project, member));
  const [whatIf, setWhatIf] = useState<string>();
  const [showsText, setShowsText] = useState(false);
  const own = specOf(profileFor(member.subject.runtime));
  const runtime = chosen ?? whatIf;
  const outlook = useMemo(() => {
    const forecast = forecastOf(member.subject, { runtime });
    return { forecast, boot: bootOf(forecast, session) };
  }, [member, runtime, session]);
  const { forecast, boot } = outlook;
  const live = useUndecided(project).filter((change) => change.agent === member.name && !change.held);

  function open(name: string): void {
    go({ screen: 'files', member: member.name, path: forecast.sources[name], at: 'cut' });
  }
  function keepVersion(): void {
    call('fleet.setRuntime', { root: project.root, agent: member.name, runtime: whatIf ?? own }).then(
      refresh,
      toastError,
    );
  }

  return (
    <div className="pane">
      <header className="bar">
        <h1>Boot</h1>
        <Select
          label={project.kind === 'fleet' ? 'Agent' : 'Workspace'}
          value={member.name}
          options={project.members.map(({ name }) => [name, name])}
          onChange={(name) => go({ member: name, path: undefined })}
        />
        <RuntimePicker
          value={runtime ?? own}
          own={own}
          onChange={(next) => (project.kind === 'fleet' ? setWhatIf(next) : chooseRuntime(project, member, next))}
        />
        <SessionPicker />
        {forecast.configured ? (
          <Badge tone="green" icon={Check}>
            {project.kind === 'fleet' ? 'Limits reported by its machine' : 'Limits from its config'}
          </Badge>
        ) : (
          <Badge tone="grey">Default limits</Badge>
        )}
        <span className="grow" />
        <Button aria-pressed={showsText} onClick={() => setShowsText(!showsText)}>
          Exact text
        </Button>
      </header>
      {member.problem && <ProblemNote problem={member.problem} banner />}
      {whatIf && whatIf !== own && (
        <Note tone="grey" banner>
          This is how {member.name} would boot on another version. Nothing is saved.{' '}
          <button type="button" className="link" onClick={keepVersion}>
            It runs this version
          </button>
        </Note>
      )}
      <div className="page">
        <Figures outlook={outlook} />
        {showsText ? (
          <ExactText boot={boot} undecided={new Set(live.flatMap((change) => change.added))} />
        ) : (
          <BudgetTable
            outlook={outlook}
            undecided={(name) => live.filter((change) => change.path === name).length}
            onOpen={open}
          />
        )}
        {!showsText && <LostText outlook={outlook} onOpen={open} />}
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
            {boot.assumptions.map((assumption) => (
              <li key={assumption}>{assumption}</li>
            ))}
          </ul>
        </section>
      </div>
    </div>
  );
}

export function BootScreen({ project }: { project: Project }): ReactNode {
  const member = useMember(project);
  return member ? <MemberBoot key={member.name} project={project} member={member} /> : <NoAgents icon={Gauge} />;
}
