import { useMemo, type ReactNode } from 'react';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { CONSTRAINTS, getBlockMode, type BlockMode } from '../../../shared/sync/boot-block/block.ts';
import { getSharedName } from '../../../shared/sync/fleet/render.ts';
import { callCommand } from '../../api/client.ts';
import { getFileStatus, StatusBadge, type BadgeStatus } from '../../components/file-status.tsx';
import { toastError } from '../../state/app.ts';
import { getWorkspaceFileName, previewDraft, type FilePreview } from '../../state/file-preview.ts';
import { refreshProject, type FleetProject } from '../../state/project.ts';
import { navigate } from '../../state/route.ts';
import { LinkButton, RowButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { Warnings } from '../../ui/Note.tsx';
import { Section } from '../../ui/Section.tsx';
import { Select } from '../../ui/Select.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';

const BLOCK_MODE_OPTIONS: readonly (readonly [BlockMode, string])[] = [
  ['full', 'In full'],
  ['pointer', 'As a one-line pointer'],
  ['off', 'Not at all'],
];

interface Props {
  readonly fleet: FleetProject;
  readonly path: string;
  readonly text: string;
  readonly preview: FilePreview;
}

/** How a shared file goes into the boot block, and what each agent gets of it. */
export function SharedFilePreview({ fleet, path, text, preview }: Props): ReactNode {
  const { forecast, boot } = preview;
  const name = stripHomePrefix(preview.name);
  // Calculating every agent's boot at each keystroke would be too slow in a large fleet.
  const debounced = useDebounced(text);
  const statuses = useMemo(
    () =>
      fleet.members.map(({ name: member, bootInput }): { member: string; status: BadgeStatus } => {
        const own = previewDraft(bootInput, path, debounced, boot.session);
        const ownName = getWorkspaceFileName(fleet, own.forecast, path);
        if (own.forecast.sources[ownName] === path) return { member, status: getFileStatus(own, ownName) };
        return { member, status: { tone: 'grey', label: 'Has its own file' } };
      }),
    [fleet, path, debounced, boot.session],
  );
  function setMode(mode: BlockMode): void {
    const input = { root: fleet.root, path: getSharedName(name), mode };
    callCommand('fleet.setBlockMode', input).then(refreshProject, toastError);
  }

  return (
    <>
      <Warnings texts={forecast.block?.notes.map((note) => `${note}.`) ?? []} />
      {name === CONSTRAINTS && (
        <p className="muted">
          These constraints are in every session’s prompt, and a connected agent’s actions are checked against them.{' '}
          <LinkButton onClick={() => navigate({ screen: 'constraints' })}>See where each applies</LinkButton>
        </p>
      )}
      {name !== CONSTRAINTS && forecast.block?.inclusion[name] && (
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
      <Section title="For each agent">
        {statuses.map(({ member, status }) => (
          <RowButton key={member} onClick={() => navigate({ member, path })}>
            <LongName className="grow" name={member} />
            <StatusBadge status={status} />
          </RowButton>
        ))}
      </Section>
    </>
  );
}
