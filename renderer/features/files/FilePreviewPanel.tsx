import { useMemo, type ReactNode } from 'react';
import { SESSION_LABELS, type SessionKind } from '../../../shared/base/sessions.ts';
import { formatList, formatNumber, formatPercent, pluralize } from '../../../shared/base/text/format.ts';
import { bootForecast } from '../../../shared/preview/boot/forecast.ts';
import {
  isAttempted,
  isCutOrDropped,
  isNearLimit,
  type BootFile,
  type Profile,
} from '../../../shared/runtimes/common/boot/boot.ts';
import { toDisplayedFile } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import { formatProfileTitle, getProfileWarnings } from '../../../shared/runtimes/runtimes.ts';
import { getFileStatus, PinBadge, StatusBadge, UnpinButton } from '../../components/file-status.tsx';
import { FileMeter } from '../../components/Meter.tsx';
import { openFitDialog } from '../../dialogs/FitDialog.tsx';
import { getBootPreview } from '../../state/boot-preview.ts';
import { useBoot } from '../../state/boot.ts';
import { isSharedFile, type FilePreview, type FileProps } from '../../state/file-preview.ts';
import type { ProjectMember } from '../../state/project.ts';
import { openInbox, useUndecidedChanges } from '../../state/review.ts';
import { Button, LinkButton, RowButton } from '../../ui/Button.tsx';
import { Note, Warnings } from '../../ui/Note.tsx';
import { Section } from '../../ui/Section.tsx';
import { PolicyField } from './PolicyField.tsx';
import { SharedFilePreview } from './SharedFilePreview.tsx';

const COMMON_SESSIONS: readonly SessionKind[] = ['main', 'group', 'subagent', 'cron', 'heartbeat'];

function explainSize(file: BootFile, { title, unit }: Profile): string {
  const size = `${formatNumber(file.sourceSize)} ${unit}`;
  if (file.status === 'whole' && file.limit !== null && file.fullness === undefined) {
    const room = isNearLimit(file) ? ` There is room for ${formatNumber(file.limit - file.sourceSize)} more.` : '';
    return `${size}, with a limit of ${formatNumber(file.limit)}.${room}`;
  }
  const keptParts = [
    file.kept.some(({ from }) => from <= (file.removed[0]?.to ?? 0)) && 'the start',
    file.rewritten.length > 0 && 'a digest',
    file.kept.some(({ from, to }) => from > 0 && to >= file.length) && 'the end',
  ].filter((part) => part !== false);
  return `${size}. ${file.reason}.${file.status === 'cut' && keptParts.length > 0 ? ` ${title} keeps ${formatList(keptParts)}.` : ''}`;
}

function LoadedShare({ preview, member }: { preview: FilePreview; member: ProjectMember }): ReactNode {
  const { forecast, boot, name } = preview;
  const file = preview.file && toDisplayedFile(boot, preview.file);
  const isEditRequested = forecast.requested.includes(name);
  if (!file)
    return (
      <p className="muted">
        {name in forecast.sources
          ? `${member.name} gets another file with this name instead.`
          : `This file is not in ${member.name}’s workspace.`}
      </p>
    );
  if (!isAttempted(file)) {
    return (
      <section className="stack">
        <p className="figure">{getFileStatus(preview, name).label}</p>
        <p className="muted">{file.reason}.</p>
      </section>
    );
  }
  return (
    <section className="stack" aria-label="How much loads">
      <p className="muted">
        <span className="figure">{formatPercent(file.survival)}</span> reaches the agent
        {isEditRequested && ', once it has made your edit'}
      </p>
      <FileMeter file={file} />
      <p className="muted">{explainSize(file, forecast.profile)}</p>
      {isEditRequested && (
        <p className="cluster">
          <span className="grow">Until then</span>
          <StatusBadge status={getFileStatus(getBootPreview(member.bootInput, boot.session), name)} />
        </p>
      )}
    </section>
  );
}

interface Props extends FileProps {
  readonly member: ProjectMember;
  readonly text: string;
  readonly preview: FilePreview;
  readonly onReveal?: (line: number) => void;
}

export function FilePreviewPanel({ project, member, path, text, preview, onReveal }: Props): ReactNode {
  const { forecast, boot, name, file, sections, pins } = preview;
  const undecided = useUndecidedChanges(project).filter(
    (change) => change.agent === member.name && change.path === name && !change.held,
  );
  const others = useMemo(() => {
    const sessions = COMMON_SESSIONS.filter(
      (each) => each !== boot.session && forecast.profile.sessions.includes(each),
    );
    return sessions.map((session) => ({
      session,
      status: getFileStatus({ forecast, boot: bootForecast(forecast, session) }, name),
    }));
  }, [forecast, boot, name]);
  const isDropped = forecast.source.dropped?.includes(name) ?? false;
  const extras = [
    name === forecast.profile.blockFile && forecast.block?.text
      ? `the boot block’s ${formatNumber(forecast.block.text.length)} characters`
      : '',
    undecided.length > 0 && file?.limit ? `${pluralize(undecided.length, 'undecided change')} by the agent` : '',
  ].filter(Boolean);

  return (
    <aside className="reach" aria-label="What reaches the agent">
      {undecided.some(({ flags }) => flags.includes('wipe')) && (
        <Note tone="red">
          {member.name} has wiped much of this file, and loads only what is left. The editor shows the text from before.{' '}
          <LinkButton onClick={() => openInbox(member.name)}>Review the wipe</LinkButton>
        </Note>
      )}
      <LoadedShare preview={preview} member={member} />
      <Warnings texts={getProfileWarnings(forecast.profile)} />
      {extras.length > 0 && <p className="muted">This includes {extras.join(' and ')}.</p>}
      {file && !isDropped && (isCutOrDropped(file) || pins.some(({ status }) => status === 'cut')) && (
        <Button onClick={() => openFitDialog(member.name, name)}>Make it fit…</Button>
      )}
      {pins.length > 0 && (
        <Section title="Pins">
          {pins.map((state, index) => (
            <div key={index} className="cluster file-pin">
              <RowButton
                title={state.reason}
                disabled={!onReveal || state.lines.length === 0}
                onClick={() => onReveal?.(state.lines[0] ?? 0)}
              >
                <span className="grow clipped">{state.pin.text ?? state.pin.section}</span>
                <PinBadge state={state} />
              </RowButton>
              <UnpinButton root={project.root} agent={member.name} pin={state.pin} />
            </div>
          ))}
        </Section>
      )}
      {isDropped && <Note tone="amber">Editing will not make it load again. See its alert on the Fleet screen.</Note>}
      {file && !isDropped && forecast.profile.guarded.includes(name) && (
        <Note tone="amber">
          {formatProfileTitle(forecast.profile)} may permanently stop loading {name} if anyone but the agent edits it.{' '}
          {project.kind === 'fleet'
            ? 'So a deployment asks the agent to make your edit. Until it does, the old text loads.'
            : 'Saving here counts as such an edit. In a fleet, Steward asks the agent to make the edit instead.'}
        </Note>
      )}
      {sections.length > 0 && (
        <Section title="Lost sections">
          {sections.map(({ title, firstLine, characters, whole }) => (
            <RowButton key={firstLine} title={title} disabled={!onReveal} onClick={() => onReveal?.(firstLine - 1)}>
              <span className="clipped">{title}</span>
              <span className="grow muted">{!whole && 'partly'}</span>
              <span className="muted" title="Characters lost">
                {formatNumber(characters)}
              </span>
            </RowButton>
          ))}
        </Section>
      )}
      {isSharedFile(project, path) && project.kind === 'fleet' && (
        <SharedFilePreview fleet={project} path={path} text={text} preview={preview} />
      )}
      {project.kind === 'fleet' && forecast.sources[name] === path && (
        <PolicyField fleet={project} agent={member.name} name={name} shared={isSharedFile(project, path)} />
      )}
      {file && others.length > 0 && (
        <Section title="In other sessions">
          {others.map(({ session, status }) => (
            <RowButton key={session} onClick={() => useBoot.setState({ session })}>
              <span className="grow">{SESSION_LABELS[session]}</span>
              <StatusBadge status={status} />
            </RowButton>
          ))}
        </Section>
      )}
    </aside>
  );
}
