import { useMemo, useState, type ReactNode } from 'react';
import { formatEstimate, formatPercent, pluralize } from '../../shared/base/text/format.ts';
import { isPinBroken } from '../../shared/preview/pins/check.ts';
import { estimateBootCost } from '../../shared/preview/trace/cost.ts';
import {
  getVersionChange,
  previewUpgrade,
  type UpgradeSection,
  type UpgradeSide,
} from '../../shared/preview/upgrade/upgrade.ts';
import { getBootSurvival, isAttempted, isAttemptedOrUnknown } from '../../shared/runtimes/common/boot/boot.ts';
import { isBootUncertain } from '../../shared/runtimes/common/boot/unknown-files.ts';
import { findRuntime, formatProfileTitle, formatRuntimeSpec, getProfile } from '../../shared/runtimes/runtimes.ts';
import { formatPin } from '../../shared/sync/fleet/pin.ts';
import { callCommand } from '../api/client.ts';
import { getFileStatus, StatusBadge } from '../components/file-status.tsx';
import { FileMeter } from '../components/Meter.tsx';
import { getVersionOptions, SessionPicker } from '../components/pickers.tsx';
import { useSession } from '../state/boot.ts';
import { closeDialog, openMemberDialog } from '../state/dialog.ts';
import { refreshProject, type LoadedProject, type ProjectMember } from '../state/project.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Choice } from '../ui/Field.tsx';
import { LongName } from '../ui/LongName.tsx';
import { Note } from '../ui/Note.tsx';
import { Select } from '../ui/Select.tsx';

interface SectionListProps {
  readonly title: string;
  readonly tone: Tone;
  readonly sections: readonly UpgradeSection[];
}

function SectionList({ title, tone, sections }: SectionListProps): ReactNode {
  return (
    <section className="stack" aria-label={title}>
      <h2>
        {title} <Badge tone={sections.length > 0 ? tone : 'grey'}>{pluralize(sections.length, 'section')}</Badge>
      </h2>
      <ul>
        {sections.map(({ file, title: heading, whole, lines }, index) => (
          <li key={index} className="cluster">
            <span className="clipped">{heading}</span>
            <span className="grow muted">{!whole && `${pluralize(lines, 'line')} of it`}</span>
            <span className="muted">{file}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function FileStatusCell({ side, name }: { side: UpgradeSide; name: string }): ReactNode {
  const file = side.boot.files.find((each) => each.name === name);
  return (
    <td>
      <div className="fate">
        {name in side.forecast.source.files ? (
          <StatusBadge status={getFileStatus(side, name)} />
        ) : (
          <Badge tone="grey">No such file</Badge>
        )}
        {file && isAttempted(file) ? (
          <FileMeter file={file} />
        ) : (
          name in side.forecast.source.files && <span className="muted clipped">{file?.reason}</span>
        )}
      </div>
    </td>
  );
}

function CompareDialog({ project, member }: { project: LoadedProject; member: ProjectMember }): ReactNode {
  const { bootInput } = member;
  const profile = getProfile(bootInput.runtime);
  const runtime = formatRuntimeSpec(profile);
  const change = getVersionChange(bootInput);
  const [versions, setVersions] = useState(() => {
    const [newest, previous] = (findRuntime(profile)?.versions ?? []).map((version) => `${profile.runtime}@${version}`);
    return change ?? { from: (runtime === newest && previous) || runtime, to: newest ?? runtime };
  });
  const [migrate, setMigrate] = useState(true);
  const session = useSession(profile);
  const { before, after, steps, lost, gained } = useMemo(
    () => previewUpgrade(bootInput, { ...versions, session, migrate }),
    [bootInput, versions, session, migrate],
  );
  const sides = [['from', before] as const, ['to', after] as const];
  const options = getVersionOptions(profile, before.forecast.profile, after.forecast.profile);
  const names = new Set(
    [before, after].flatMap(({ boot }) => boot.files.filter(isAttemptedOrUnknown).map(({ name }) => name)),
  );

  async function record(): Promise<void> {
    await callCommand('fleet.setRuntime', { root: project.root, agent: member.name, runtime }).then(refreshProject);
    closeDialog();
  }

  return (
    <Dialog
      wide
      title={`Compare versions for ${member.name}`}
      submit={change && { label: `Record that it runs ${profile.version}`, work: record }}
      aside={() => <SessionPicker profile={profile} />}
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
                  <strong>{isBootUncertain(boot) ? 'Unknown how much' : formatPercent(getBootSurvival(boot))}</strong>{' '}
                  is loaded
                  {!isBootUncertain(boot) && ` · ${formatEstimate(estimateBootCost(boot).tokens)} tokens`}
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
                <FileStatusCell key={key} side={side} name={name} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {steps.length > 0 && (
        <Choice checked={migrate} onChange={setMigrate}>
          <span>
            Apply {formatProfileTitle(after.forecast.profile)}’s own migration.{' '}
            <span className="muted">{steps.join(' ')}</span>
          </span>
        </Choice>
      )}
      {after.pins
        .filter((state) => isPinBroken(state) || state.status === 'unknown')
        .map(({ pin, status, reason }, index) => (
          <Note key={index} tone={status === 'unknown' ? 'amber' : 'red'}>
            <strong>
              The pin on {formatPin(pin)} {status === 'unknown' ? 'cannot be checked' : 'does not reach the prompt'}.
            </strong>{' '}
            {reason}
          </Note>
        ))}
      <div className="shifts">
        <SectionList title="No longer loaded" tone="red" sections={lost} />
        <SectionList title="Newly loaded" tone="green" sections={gained} />
      </div>
    </Dialog>
  );
}

export const openCompareDialog = (agent: string): void =>
  openMemberDialog(agent, (project, member) => <CompareDialog project={project} member={member} />);
