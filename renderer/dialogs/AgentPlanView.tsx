import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommandResult } from '../../core/api/commands/table.ts';
import { formatNumber, formatPercent, formatShortList, pluralize } from '../../shared/base/text/format.ts';
import type { BootFileChange } from '../../shared/runtimes/common/boot/compare-boots.ts';
import { getLoadStatus, StatusBadge } from '../components/file-status.tsx';
import { FileDiffs } from '../components/FileDiffView.tsx';
import { LinkButton } from '../ui/Button.tsx';
import { Note, Warnings } from '../ui/Note.tsx';
import { openRemoteDialog } from './RemoteDialog.tsx';

export type DeployPlanEntry = CommandResult<'sync.plan'>[number];

const MAX_FILES_SHOWN = 100;

function BootChangeRow({ name, before, after, lost, regained, left }: BootFileChange): ReactNode {
  return (
    <li className="shift">
      <strong>{name}</strong>
      <span className="cluster">
        <StatusBadge status={getLoadStatus(before)} />
        <ArrowRight className="muted" />
        <StatusBadge status={getLoadStatus(after)} />
      </span>
      <span>
        {lost.length > 0 && <span className="red">Now cut: {formatShortList(lost)}. </span>}
        {left.length > 0 && <span>No longer in the prompt: {formatShortList(left)}. </span>}
        {regained.length > 0 && <span className="muted">No longer cut: {formatShortList(regained)}.</span>}
      </span>
    </li>
  );
}

interface Props {
  readonly plan: DeployPlanEntry;
  readonly onFit: (agent: string, file: string) => void;
}

export function AgentPlanView({ plan, onFit }: Props): ReactNode {
  const { before, after, files } = plan;
  const renderChange = (old: string, next: string): ReactNode =>
    old === next ? (
      next
    ) : (
      <>
        <span className="muted">{old} →</span> {next}
      </>
    );
  return (
    <section className="stack plan" aria-label={`What ${plan.name} gets`}>
      {!plan.reachable && (
        <Note tone="amber">
          Nothing can be sent to {plan.name} yet, because the fleet has no remote.{' '}
          <LinkButton onClick={() => openRemoteDialog()}>Set the remote…</LinkButton>
        </Note>
      )}
      {plan.faults.map(({ agent, message, file }) => (
        <Note key={message} tone="red">
          {message} {file && <LinkButton onClick={() => onFit(agent, file)}>Make it fit…</LinkButton>}
        </Note>
      ))}
      <div className="figures">
        <div>
          <p className="figure">
            {plan.isUnknown ? 'Unknown' : renderChange(formatPercent(before.survival), formatPercent(after.survival))}
          </p>
          {plan.isUnknown && 'how much '}of the boot text is loaded
        </div>
        <div>
          <p className="figure">
            {plan.isUnknown ? '–' : renderChange(formatNumber(before.spent), formatNumber(after.spent))}
          </p>
          {after.total !== null && `of ${formatNumber(after.total)} `}
          {plan.unit} used
        </div>
      </div>
      {plan.bootChanges.length > 0 && (
        <ul aria-label="The boot before and after">
          {plan.bootChanges.map((shift) => (
            <BootChangeRow key={shift.name} {...shift} />
          ))}
        </ul>
      )}
      <Warnings texts={plan.notes} />
      {files.length === 0 && (
        <p className="muted">
          None of its files change.{plan.decisions > 0 && ` It receives ${pluralize(plan.decisions, 'decision')}.`}
        </p>
      )}
      <FileDiffs files={files.slice(0, MAX_FILES_SHOWN)} isOpen={({ kind }) => files.length <= 4 && kind === 'edit'} />
      {files.length > MAX_FILES_SHOWN && (
        <p className="muted">And {pluralize(files.length - MAX_FILES_SHOWN, 'more file')}.</p>
      )}
    </section>
  );
}
