import { useMemo, type ReactNode } from 'react';
import type { SessionKind } from '../../../shared/base/sessions.ts';
import { bootForecast, buildForecast } from '../../../shared/preview/boot/forecast.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { CONSTRAINTS, getBlockMode, type BlockMode } from '../../../shared/sync/boot-block/block.ts';
import { getSharedName } from '../../../shared/sync/fleet/render.ts';
import { callCommand } from '../../api/client.ts';
import { getFileStatus, StatusBadge, type BadgeStatus } from '../../components/file-status.tsx';
import { toastError } from '../../state/app.ts';
import { resolveSession } from '../../state/boot.ts';
import { getWorkspaceFileName, type FilePreview } from '../../state/file-preview.ts';
import { refreshProject, type FleetProject } from '../../state/project.ts';
import { navigate } from '../../state/route.ts';
import { LinkButton, RowButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { Note } from '../../ui/Note.tsx';
import { Select } from '../../ui/Select.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';

const BLOCK_MODE_OPTIONS: readonly (readonly [BlockMode, string])[] = [
  ['full', 'In full'],
  ['pointer', 'As a one-line pointer'],
  ['off', 'Not at all'],
];

function getAgentStatuses(
  fleet: FleetProject,
  path: string,
  text: string,
  session: SessionKind,
): { member: string; status: BadgeStatus }[] {
  return fleet.members.map(({ name: member, subject }) => {
    const forecast = buildForecast(subject, { drafts: { [path]: text }, owedMade: true });
    const name = getWorkspaceFileName(fleet, forecast, path);
    if (forecast.sources[name] !== path) return { member, status: { tone: 'grey', label: 'Has its own file' } };
    return {
      member,
      status: getFileStatus(
        { forecast, boot: bootForecast(forecast, resolveSession(forecast.profile, session)) },
        name,
      ),
    };
  });
}

/** How a shared file goes into the boot block, and what each agent gets of it. */
export function SharedFilePreview({
  fleet,
  path,
  text,
  preview,
}: {
  fleet: FleetProject;
  path: string;
  text: string;
  preview: FilePreview;
}): ReactNode {
  const { forecast, boot } = preview;
  const name = stripHomePrefix(preview.name);
  // Calculating every agent's boot at each keystroke would be too slow in a large fleet.
  const debounced = useDebounced(text);
  const statuses = useMemo(
    () => getAgentStatuses(fleet, path, debounced, boot.session),
    [fleet, path, debounced, boot.session],
  );
  const setMode = (mode: BlockMode): void =>
    void callCommand('fleet.setBlockMode', { root: fleet.root, path: getSharedName(name), mode }).then(
      refreshProject,
      toastError,
    );

  return (
    <>
      {forecast.block?.notes.map((note) => (
        <Note key={note} tone="amber">
          {note}.
        </Note>
      ))}
      {name === CONSTRAINTS && (
        <p className="muted">
          These rules are in every session’s prompt, and a connected agent’s actions are checked against them.{' '}
          <LinkButton onClick={() => navigate({ screen: 'constraints' })}>See where each applies</LinkButton>
        </p>
      )}
      {name !== CONSTRAINTS && forecast.block?.carried[name] && (
        <section className="stack">
          <h2>In the boot block</h2>
          <Select
            label="In the boot block"
            value={getBlockMode(getSharedName(name), fleet.blockModes)}
            options={BLOCK_MODE_OPTIONS}
            onChange={setMode}
          />
        </section>
      )}
      <section aria-label="For each agent">
        <h2>For each agent</h2>
        {statuses.map(({ member, status }) => (
          <RowButton key={member} onClick={() => navigate({ member, path })}>
            <LongName className="grow" name={member} />
            <StatusBadge status={status} />
          </RowButton>
        ))}
      </section>
    </>
  );
}
