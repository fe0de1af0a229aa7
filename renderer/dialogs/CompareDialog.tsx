import { useMemo, useState, type ReactNode } from 'react';
import { about, count, percent } from '../../shared/base/text/wording.ts';
import { isBroken } from '../../shared/preview/pins/check.ts';
import { costOf } from '../../shared/preview/trace/cost.ts';
import { upgradeOf, versionChangeOf, type Section, type Side } from '../../shared/preview/upgrade/upgrade.ts';
import { isTried, isWanted, survivalOf } from '../../shared/runtimes/common/boot/boot.ts';
import { isUncertain } from '../../shared/runtimes/common/boot/unseen.ts';
import { profileFor, runtimeOf, specOf, titleOf } from '../../shared/runtimes/runtimes.ts';
import { labelOf } from '../../shared/sync/fleet/pin.ts';
import { call } from '../api/client.ts';
import { StatusBadge, statusOf } from '../components/file-status.tsx';
import { FileMeter } from '../components/Meter.tsx';
import { SessionPicker, versionOptions } from '../components/pickers.tsx';
import { useSession } from '../state/boot.ts';
import { closeDialog, openMemberDialog } from '../state/dialog.ts';
import { refresh, type Member, type Project } from '../state/project.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Choice } from '../ui/Field.tsx';
import { LongName } from '../ui/LongName.tsx';
import { Note } from '../ui/Note.tsx';
import { Select } from '../ui/Select.tsx';

function Sections({ title, tone, sections }: { title: string; tone: Tone; sections: readonly Section[] }): ReactNode {
  return (
    <section className="stack" aria-label={title}>
      <h2>
        {title} <Badge tone={sections.length > 0 ? tone : 'grey'}>{count(sections.length, 'section')}</Badge>
      </h2>
      <ul>
        {sections.map(({ file, title: heading, whole, lines }, index) => (
          <li key={index} className="cluster">
            <span className="clipped">{heading}</span>
            <span className="grow muted">{!whole && `${count(lines, 'line')} of it`}</span>
            <span className="muted">{file}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Fate({ side, name }: { side: Side; name: string }): ReactNode {
  const file = side.boot.files.find((each) => each.name === name);
  return (
    <td>
      <div className="fate">
        {name in side.forecast.source.files ? (
          <StatusBadge status={statusOf(side, name)} />
        ) : (
          <Badge tone="grey">No such file</Badge>
        )}
        {file && isTried(file) ? (
          <FileMeter file={file} />
        ) : (
          name in side.forecast.source.files && <span className="muted clipped">{file?.reason}</span>
        )}
      </div>
    </td>
  );
}

function CompareDialog({ project, member }: { project: Project; member: Member }): ReactNode {
  const { subject } = member;
  const own = profileFor(subject.runtime);
  const change = versionChangeOf(subject);
  const [versions, setVersions] = useState(() => {
    const [newest, previous] = (runtimeOf(own)?.versions ?? []).map((version) => `${own.runtime}@${version}`);
    const isNewest = specOf(own) === newest;
    return change ?? { from: (isNewest && previous) || specOf(own), to: newest ?? specOf(own) };
  });
  const [migrate, setMigrate] = useState(true);
  const session = useSession(own);
  const { before, after, steps, lost, gained } = useMemo(
    () => upgradeOf(subject, { ...versions, session, migrate }),
    [subject, versions, session, migrate],
  );
  const sides = [['from', before] as const, ['to', after] as const];
  const options = versionOptions(own, before.forecast.profile, after.forecast.profile);
  const names = new Set([before, after].flatMap(({ boot }) => boot.files.filter(isWanted).map(({ name }) => name)));

  async function record(): Promise<void> {
    await call('fleet.setRuntime', { root: project.root, agent: member.name, runtime: specOf(own) }).then(refresh);
    closeDialog();
  }

  return (
    <Dialog
      wide
      title={`Compare versions for ${member.name}`}
      onClose={closeDialog}
      submit={change && { label: `Record that it runs ${own.version}`, work: record }}
      aside={() => <SessionPicker profile={own} />}
    >
      <table className="table compare" aria-label="Side by side">
        <thead>
          <tr>
            <td />
            {sides.map(([key, { boot }]) => (
              <td key={key}>
                <Select
                  label={key === 'from' ? 'From' : 'To'}
                  value={versions[key]}
                  options={options}
                  onChange={(spec) => setVersions({ ...versions, [key]: spec })}
                />
                <p className="muted">
                  <strong>{isUncertain(boot) ? 'Unknown how much' : percent(survivalOf(boot))}</strong> arrives
                  {!isUncertain(boot) && ` · ${about(costOf(boot).tokens)} tokens`}
                </p>
              </td>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...names].map((name) => (
            <tr key={name}>
              <th scope="row">
                <LongName name={name} />
              </th>
              {sides.map(([key, side]) => (
                <Fate key={key} side={side} name={name} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {steps.length > 0 && (
        <Choice checked={migrate} onChange={setMigrate}>
          <span>
            With {titleOf(after.forecast.profile)}’s own migration. <span className="muted">{steps.join(' ')}</span>
          </span>
        </Choice>
      )}
      {after.pins
        .filter((state) => isBroken(state) || state.status === 'unknown')
        .map(({ pin, status, reason }, index) => (
          <Note key={index} tone={status === 'unknown' ? 'amber' : 'red'}>
            <strong>
              The pin of {labelOf(pin)} {status === 'unknown' ? 'cannot be checked' : 'does not hold'}.
            </strong>{' '}
            {reason}
          </Note>
        ))}
      <div className="shifts">
        <Sections title="Stop arriving" tone="red" sections={lost} />
        <Sections title="Start arriving" tone="green" sections={gained} />
      </div>
    </Dialog>
  );
}

export const openCompareDialog = (agent: string): void =>
  openMemberDialog(agent, (project, member) => <CompareDialog project={project} member={member} />);
