import { useMemo, type ReactNode } from 'react';
import { bootOf, forecastOf } from '../../../shared/preview/boot/forecast.ts';
import type { Session } from '../../../shared/base/sessions.ts';
import { plainName } from '../../../shared/runtimes/common/boot/host.ts';
import { CONSTRAINTS, modeOf, type BlockMode } from '../../../shared/sync/boot-block/block.ts';
import { sharedNameOf } from '../../../shared/sync/fleet/render.ts';
import { call } from '../../api/client.ts';
import { StatusBadge, statusOf, type Status } from '../../components/file-status.tsx';
import { toastError } from '../../state/app.ts';
import { sessionFor } from '../../state/boot.ts';
import { refresh, type Fleet } from '../../state/project.ts';
import { workspaceName, type Reach } from '../../state/reach.ts';
import { go } from '../../state/route.ts';
import { LinkButton, RowButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { Note } from '../../ui/Note.tsx';
import { Select } from '../../ui/Select.tsx';
import { usePaused } from '../../ui/use-paused.ts';

const MODES: readonly (readonly [BlockMode, string])[] = [
  ['full', 'In full'],
  ['pointer', 'As a one-line pointer'],
  ['off', 'Not at all'],
];

function statusesOf(fleet: Fleet, path: string, text: string, session: Session): { member: string; status: Status }[] {
  return fleet.members.map(({ name: member, subject }) => {
    const forecast = forecastOf(subject, { drafts: { [path]: text }, owedMade: true });
    const name = workspaceName(fleet, forecast, path);
    if (forecast.sources[name] !== path) return { member, status: { tone: 'grey', label: 'Has its own' } };
    return {
      member,
      status: statusOf({ forecast, boot: bootOf(forecast, sessionFor(forecast.profile, session)) }, name),
    };
  });
}

/** How a shared file goes into the boot block, and what each agent gets of it. */
export function SharedReach({
  fleet,
  path,
  text,
  reach,
}: {
  fleet: Fleet;
  path: string;
  text: string;
  reach: Reach;
}): ReactNode {
  const { forecast, boot } = reach;
  const name = plainName(reach.name);
  // A boot for each of fifty agents is too much for every key.
  const paused = usePaused(text);
  const statuses = useMemo(() => statusesOf(fleet, path, paused, boot.session), [fleet, path, paused, boot.session]);
  const setMode = (mode: BlockMode): void =>
    void call('fleet.setBlockMode', { root: fleet.root, path: sharedNameOf(name), mode }).then(refresh, toastError);

  return (
    <>
      {forecast.block?.notes.map((note) => (
        <Note key={note} tone="amber">
          {note}.
        </Note>
      ))}
      {name === CONSTRAINTS && (
        <p className="muted">
          Agents are told these rules at every start, and a connected agent’s actions are checked against them.{' '}
          <LinkButton onClick={() => go({ screen: 'constraints' })}>See where each holds</LinkButton>
        </p>
      )}
      {name !== CONSTRAINTS && forecast.block?.carried[name] && (
        <section className="stack">
          <h2>In the boot block</h2>
          <Select
            label="In the boot block"
            value={modeOf(sharedNameOf(name), fleet.blockModes)}
            options={MODES}
            onChange={setMode}
          />
        </section>
      )}
      <section aria-label="For each agent">
        <h2>For each agent</h2>
        {statuses.map(({ member, status }) => (
          <RowButton key={member} onClick={() => go({ member, path })}>
            <LongName className="grow" name={member} />
            <StatusBadge status={status} />
          </RowButton>
        ))}
      </section>
    </>
  );
}
