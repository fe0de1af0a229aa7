import './plan.css';
import { ArrowRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatEstimate, formatList, formatShortList, pluralize } from '../../shared/base/text/format.ts';
import { UNDECIDED_HINT, type FitOffer, type FitResult } from '../../shared/preview/fit/offers.ts';
import { getProfile } from '../../shared/runtimes/runtimes.ts';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { getLoadStatus, StatusBadge } from '../components/file-status.tsx';
import { FileDiffs } from '../components/FileDiffView.tsx';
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
  if (result.brokenPins > 0) return <Badge tone="red">{pluralize(result.brokenPins, 'pin')} not loaded</Badge>;
  return now.brokenPins > 0 && <Badge tone="green">All pins load</Badge>;
}

interface OfferViewProps {
  readonly file: string;
  readonly now: FitResult;
  readonly offer: FitOffer;
  readonly isFolder: boolean;
}

function OfferView({ file, now, offer, isFolder }: OfferViewProps): ReactNode {
  const { result, differences, configLines } = offer;
  return (
    <section className="stack plan" aria-label="The fix">
      <div>
        <h2>{offer.title}</h2>
        <p className="muted">{offer.detail}</p>
      </div>
      <div className="card cluster flex-wrap">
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
      {offer.newlyCut.length > 0 && <Note tone="amber">This fix newly cuts {formatShortList(offer.newlyCut)}.</Note>}
      {offer.guarded.length > 0 && (
        <Note tone="amber">
          The runtime may permanently stop loading {formatList(offer.guarded)} if anyone but the agent edits it.{' '}
          {isFolder
            ? 'Applying this fix counts as such an edit.'
            : 'So the next deployment asks the agent to make this edit. Until it does, the file is still cut.'}
        </Note>
      )}
      {configLines.map((line) => (
        <div key={line} className="card cluster">
          <code className="grow verbatim">{line}</code>
          <CopyButton text={line} />
        </div>
      ))}
      <FileDiffs files={differences} isOpen={(_, index) => index === 0} />
    </section>
  );
}

interface FitDialogProps {
  readonly project: LoadedProject;
  readonly member: ProjectMember;
  readonly file: string;
  readonly onClose: () => void;
}

function FitDialog({ project, member, file, onClose }: FitDialogProps): ReactNode {
  const { root } = project;
  const session = useSession(getProfile(member.bootInput.runtime));
  const input = { ...getProjectInput(root), agent: member.name, file, session };
  // While a fix is being applied, the revision is frozen, so that the list of fixes does not change.
  const [frozenRevision, setFrozenRevision] = useState<string>();
  const { result, problem } = useCommand('fit.offers', input, frozenRevision ?? project.revision);
  const [chosen, setChosen] = useState<string>();
  const { now, undecided, offers = [] } = result?.files[0] ?? {};
  // If the chosen fix is no longer offered, Apply must not silently switch to another.
  const offer = chosen === undefined ? offers[0] : offers.find(({ id }) => id === chosen);
  const unsaved = useUnsavedPaths(root).filter((path) => path in (offer?.change.drafts ?? {}));

  async function apply({ id }: FitOffer): Promise<void> {
    setFrozenRevision(project.revision);
    await callWithUndo('fit.apply', { ...input, id }, ({ title, undo }) => ({
      text: `Done: ${title}.`,
      undo: () => callCommand('files.restore', { root, files: undo }),
    })).catch((error: unknown) => {
      setFrozenRevision(undefined);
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
        offer && (
          <span className="muted">Each fix was tested on {member.name}’s boot. No text is reworded or lost.</span>
        )
      }
    >
      {unsaved.length > 0 && (
        <Note tone="amber">These fixes use the saved text. Your draft of {formatList(unsaved)} is not saved.</Note>
      )}
      {undecided && <p className="muted">{UNDECIDED_HINT}</p>}
      {problem && <ProblemNote problem={problem} />}
      <div className="plans offers" hidden={problem !== undefined}>
        {!result && !problem && <EmptyState title="Trying the fixes…" busy />}
        {result && offers.length === 0 && (
          <EmptyState title="Steward found no fix">
            <p>
              Every possible move would cut a pin, or Steward may not edit this file. Shorten the file, or remove a pin.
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
                <p>The fixes were calculated again. Choose one.</p>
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
