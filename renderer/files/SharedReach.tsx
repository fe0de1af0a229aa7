import type { ReactNode } from 'react';
import { CONSTRAINTS, modeOf, type BlockMode } from '../../shared/boot/block.ts';
import { bootOf, forecastOf } from '../../shared/boot/forecast.ts';
import { plainName } from '../../shared/boot/host.ts';
import { call } from '../api/client.ts';
import { go } from '../app/route.ts';
import { toastError } from '../app/store.ts';
import { StatusBadge, statusOf } from '../boot/status.tsx';
import { sessionFor } from '../boot/store.ts';
import { refresh, type Fleet } from '../project/store.ts';
import { Badge } from '../ui/Badge.tsx';
import { Note } from '../ui/Note.tsx';
import { Select } from '../ui/Select.tsx';
import { workspaceName, type Reach } from './reach.ts';

const MODES: readonly (readonly [BlockMode, string])[] = [
  ['full', 'In full'],
  ['pointer', 'As a one-line pointer'],
  ['off', 'Not at all'],
];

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
  const setMode = (mode: BlockMode): void =>
    void call('fleet.setBlockMode', { root: fleet.root, path: name, mode }).then(refresh, toastError);

  return (
    <>
      {forecast.block?.notes.map((note) => (
        <Note key={note} tone="amber">
          {note}.
        </Note>
      ))}
      {name === CONSTRAINTS && (
        <p className="muted">
          Agents are told these rules at every start. Steward does not check their actions against them.
        </p>
      )}
      {name !== CONSTRAINTS && forecast.block?.carried[name] && (
        <section className="stack">
          <h2>In the boot block</h2>
          <Select label="In the boot block" value={modeOf(name, fleet.blockModes)} options={MODES} onChange={setMode} />
        </section>
      )}
      <section aria-label="For each agent">
        <h2>For each agent</h2>
        {fleet.members.map((member) => {
          const own = forecastOf(member.subject, { drafts: { [path]: text }, owedMade: true });
          const ownName = workspaceName(fleet, own, path);
          return (
            <button key={member.name} type="button" className="row" onClick={() => go({ member: member.name, path })}>
              <span className="grow clipped">{member.name}</span>
              {own.sources[ownName] === path ? (
                <StatusBadge
                  status={statusOf(
                    { forecast: own, boot: bootOf(own, sessionFor(own.profile, boot.session)) },
                    ownName,
                  )}
                />
              ) : (
                <Badge tone="grey">Has its own</Badge>
              )}
            </button>
          );
        })}
      </section>
    </>
  );
}
