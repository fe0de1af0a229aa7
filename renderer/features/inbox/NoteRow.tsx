import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RecordedNote } from '../../../core/fleet/review/digest.ts';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { CURRENT_VERSION } from '../../../shared/review/history/version.ts';
import { findChosenPolicy } from '../../../shared/sync/fleet/policies.ts';
import { useCommand } from '../../api/hooks.ts';
import { LineDiffView } from '../../components/FileDiffView.tsx';
import { getSyncState, runWithUndo, type FleetProject } from '../../state/project.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, RowButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { Loading } from '../../ui/Note.tsx';
import { openRestoreNoteDialog, type EarlierText } from './RestoreNoteDialog.tsx';

interface Props {
  readonly fleet: FleetProject;
  readonly agent: string;
  readonly day: string;
  readonly note: RecordedNote;
}

function NoteText({ fleet: { root }, day, note: { source, path } }: Props): ReactNode {
  const { result, problem } = useCommand('review.note', { root, source, day });
  return (
    <>
      <Loading title="Reading the note…" result={result} problem={problem} />
      {result && <LineDiffView path={path} lines={result.lines} />}
    </>
  );
}

function ReviewButton({ fleet: { root, members }, agent, note: { path } }: Props): ReactNode {
  const member = members.find(({ name }) => name === agent);
  const policy = findChosenPolicy(path, (member && getSyncState(member)?.config.policies) ?? {});
  if (policy && policy !== 'log')
    return <Badge tone="grey">{policy === 'review' ? 'Edits are reviewed' : 'Locked'}</Badge>;
  const input = { root, agents: [agent], path, policy: 'review' as const };
  return (
    <Button
      title="The agent’s later edits to it come to the inbox"
      onClick={() => runWithUndo('review.setPolicy', input, `From now on, edits to ${path} come to the inbox.`)}
    >
      Review this file
    </Button>
  );
}

function RestoreButton({ fleet: { root, revision }, before }: { fleet: FleetProject; before: EarlierText }): ReactNode {
  const input = { root, path: before.path, from: CURRENT_VERSION, to: before.version };
  const { result } = useCommand('history.compare', input, revision);
  if (result?.lines.length === 0) return <Badge tone="grey">The earlier text is back</Badge>;
  return <Button onClick={() => openRestoreNoteDialog(before)}>Restore the earlier text…</Button>;
}

export function NoteRow(props: Props): ReactNode {
  const { path, kind, renamedFrom, added, removed, isNamed, before } = props.note;
  const [isOpen, setIsOpen] = useState(false);
  const reviewButton = kind !== 'deleted' && <ReviewButton {...props} />;
  return (
    <li>
      <div className="cluster">
        <RowButton aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />}
          <LongName name={path} />
          <span className="muted clipped">
            {renamedFrom ? `renamed from ${renamedFrom}` : kind !== 'edited' && kind}
          </span>
          {added > 0 && <span className="green">+{formatNumber(added)}</span>}
          {removed > 0 && <span className="red">−{formatNumber(removed)}</span>}
          <span className="grow" />
          {isNamed && (
            <Badge tone="amber" title="The agent is likely to read it, and to follow it">
              A boot file names it
            </Badge>
          )}
        </RowButton>
        {isNamed && reviewButton}
      </div>
      {isOpen && (
        <div className="stack note-text">
          <NoteText {...props} />
          <div className="cluster">
            {before && <RestoreButton fleet={props.fleet} before={before} />}
            {!isNamed && reviewButton}
          </div>
        </div>
      )}
    </li>
  );
}
