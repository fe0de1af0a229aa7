import { useState, type ReactNode } from 'react';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import { needsOwnDecision } from '../../../shared/review/inbox/cards.ts';
import { submitDecision } from '../../state/decisions.ts';
import { getSyncState, type FleetProject } from '../../state/project.ts';
import { useUndecidedChanges, type CardView } from '../../state/review.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { Note } from '../../ui/Note.tsx';
import type { CardReader } from './use-card-reader.ts';

interface Props {
  readonly fleet: FleetProject;
  readonly view: CardView;
  readonly reader: CardReader;
}

/** Accepts the first files of an agent that was added without any. */
export function AdoptAll({ fleet, view, reader }: Props): ReactNode {
  const { agent } = view.card;
  const files = useUndecidedChanges(fleet).filter((change) => change.agent === agent && change.kind === 'create');
  // Files that a later pull adds or changes are not included, because they were not in the list.
  const [listedIds] = useState(() => new Set(files.map(({ id }) => id)));
  if (!fleet.members.some((member) => member.name === agent && getSyncState(member)?.adopting)) return null;

  const changes = files.filter((change) => listedIds.has(change.id) && !needsOwnDecision(change));
  const read = changes.filter(reader.isRead).map(({ id }) => id);
  const flaggedCount = files.filter(needsOwnDecision).length;
  return (
    <Note tone="grey">
      {agent} was added without approved files. This is one of the files in its workspace.{' '}
      {flaggedCount > 0 &&
        `${pluralize(flaggedCount, 'file is', 'files are')} flagged, and must be reviewed one by one. `}
      {changes.length > 0 && (
        <LinkButton
          title="The files that have not been on screen are recorded as accepted in bulk"
          onClick={() => submitDecision(fleet.root, { action: 'accept', changes, read }, view)}
        >
          Adopt all {formatNumber(changes.length)}
          {flaggedCount > 0 && ' unflagged'}
        </LinkButton>
      )}
    </Note>
  );
}
