import './plan.css';
import { ArrowRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatEstimate, formatList, formatShortList, pluralize } from '../../shared/base/text/format.ts';
import { UNDECIDED_HINT, type FitOffer, type FitResult } from '../../shared/preview/fit/offers.ts';
import { getProfile } from '../../shared/runtimes/runtimes.ts';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { getLoadStatus, StatusBadge } from '../components/file-status.tsx';
import { FileDiffView } from '../components/FileDiffView.tsx';
import { getProjectInput, useSession } from '../state/boot.ts';
import { closeDialog, openMemberDialog } from '../state/dialog.ts';
import { useUnsavedPaths } from '../state/files.ts';
import { callWithUndo, type LoadedProject, type ProjectMember } from '../state/project.ts';
import { Badge } from '../ui/Badge.tsx';
import { RowButton } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';

function PinsBadge({ now, result }: { now: FitResult; result: FitResult }): ReactNode {
  if (result.brokenPins > 0) return <Badge tone="red">{pluralize(result.brokenPins, 'pin')} not holding</Badge>;
  return now.brokenPins > 0 && <Badge tone="green">Pins hold</Badge>;
}

function OfferView({
  file,
  now,
  offer,
  isFolder,
}: {
  file: string;
  now: FitResult;
  offer: FitOffer;
  isFolder: boolean;
}): ReactNode {
  const { result, differences, configLines } = offer;
  return (
    <section className="stack plan" aria-label="The fix">
      <div>
        <h2>{offer.title}</h2>
        <p className="muted">{offer.detail}</p>
      </div>
      <div className="card cluster outcome-line">
        <strong>{file}</strong>
        <StatusBadge status={getLoadStatus(now)} />
        <ArrowRight className="muted" />
        <StatusBadge status={getLoadStatus(result)} />
        <PinsBadge now={now} result={result} />
        <span className="grow" />
        <span className="muted">
          {formatEstimate(now.tokens)} → {formatEstimate(result.tokens)} tokens
        </span>
      </div>
      {offer.newlyCut.length > 0 && <Note tone="amber">It pushes out {formatShortList(offer.newlyCut)}.</Note>}
      {offer.guarded.length > 0 && (
        <Note tone="amber">
          The runtime can drop {formatList(offer.guarded)} for good once anything but the agent edits it.{' '}
          {isFolder
            ? 'Applying this here is such an edit.'
            : 'So the next deployment asks the agent to make this edit, and the file is cut as before until it has.'}
        </Note>
      )}
      {configLines.map((line) => (
        <div key={line} className="card cluster">
          <code className="grow">{line}</code>
          <CopyButton text={line} />
        </div>
      ))}
      {differences.map((difference, index) => (
        <FileDiffView key={difference.path} file={difference} open={index === 0} />
      ))}
    </section>
  );
}

function FitDialog({
  project,
  member,
  file,
  onClose,
}: {
  project: LoadedProject;
  member: ProjectMember;
  file: string;
  onClose: () => void;
}): ReactNode {
  const { root } = project;
  const question = {
    ...getProjectInput(root),
    agent: member.name,
    file,
    session: useSession(getProfile(member.subject.runtime)),
  };
  // While a fix is being made, the offers on show stay those that it was chosen from.
  const [agreed, setAgreed] = useState<string>();
  const { result, problem } = useCommand('fit.offers', question, agreed ?? project.revision);
  const [chosen, setChosen] = useState<string>();
  const { now, undecided, offers = [] } = result?.files[0] ?? {};
  // Once the chosen one has gone, no other may slip under the button in its place.
  const offer = chosen === undefined ? offers[0] : offers.find(({ id }) => id === chosen);
  const unsaved = useUnsavedPaths(root).filter((path) => path in (offer?.change.drafts ?? {}));

  async function apply({ id }: FitOffer): Promise<void> {
    setAgreed(project.revision);
    await callWithUndo('fit.apply', { ...question, id }, ({ title, undo }) => ({
      text: `Done: ${title}.`,
      undo: () => callCommand('files.restore', { root, files: undo }),
    })).catch((error: unknown) => {
      setAgreed(undefined);
      throw error;
    });
    onClose();
  }

  return (
    <Dialog
      wide
      title={`Make ${file} fit`}
      onClose={onClose}
      submit={offer && offer.kind !== 'raise' ? { label: 'Apply', work: () => apply(offer) } : undefined}
      aside={() =>
        offer && <span className="muted">Each fix was tried on {member.name}’s boot. No text is reworded or lost.</span>
      }
    >
      {unsaved.length > 0 && (
        <Note tone="amber">This goes by the saved text, and your draft of {formatList(unsaved)} is not saved.</Note>
      )}
      {undecided && <p className="muted">{UNDECIDED_HINT}</p>}
      {problem && <ProblemNote problem={problem} />}
      <div className="plans offers" hidden={problem !== undefined}>
        {!result && !problem && <EmptyState title="Trying the fixes…" busy />}
        {result && offers.length === 0 && (
          <EmptyState title="Steward has no fix to offer">
            <p>
              No move brings it in without cutting a pin, or the file is not Steward’s to edit. It has to get shorter,
              or a pin has to go.
            </p>
          </EmptyState>
        )}
        {now && offers.length > 0 && (
          <>
            <nav aria-label="Fixes">
              {offers.map((each) => (
                <RowButton key={each.id} isCurrent={each === offer} onClick={() => setChosen(each.id)}>
                  <span>{each.title}</span>
                  <span className="cluster">
                    <StatusBadge status={getLoadStatus(each.result)} />
                    <PinsBadge now={now} result={each.result} />
                  </span>
                </RowButton>
              ))}
            </nav>
            {offer ? (
              <OfferView key={offer.id} file={file} now={now} offer={offer} isFolder={project.kind === 'folder'} />
            ) : (
              <EmptyState title="The file has changed">
                <p>The fixes were tried again. Choose one.</p>
              </EmptyState>
            )}
          </>
        )}
      </div>
    </Dialog>
  );
}

export const openFitDialog = (agent: string, file: string, onClose = closeDialog): void =>
  openMemberDialog(agent, (project, member) => (
    <FitDialog project={project} member={member} file={file} onClose={onClose} />
  ));
