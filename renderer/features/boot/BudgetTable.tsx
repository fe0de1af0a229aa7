import { useState, type ReactNode } from 'react';
import { formatEstimate, formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import { byName } from '../../../shared/base/text/sort.ts';
import { getBlockInclusion } from '../../../shared/preview/boot/forecast.ts';
import { isPinBroken, type PinState } from '../../../shared/preview/pins/check.ts';
import type { BootCost } from '../../../shared/preview/trace/cost.ts';
import { isAttempted, type BootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { findSectionsLostInBoot } from '../../../shared/runtimes/common/boot/coverage.ts';
import { isInSubfolder } from '../../../shared/runtimes/common/boot/host.ts';
import { getFileStatus, StatusBadge } from '../../components/file-status.tsx';
import { FileMeter } from '../../components/Meter.tsx';
import type { BootPreview } from '../../state/boot-preview.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { useShowMore } from '../../ui/use-show-more.tsx';

const INITIAL_UNLOADED_ROWS = 25;

interface Props {
  readonly preview: BootPreview;
  readonly cost: BootCost;
  readonly pins: readonly PinState[];
  /** Counts the agent's undecided changes in a file. */
  readonly undecided: (name: string) => number;
  readonly onOpen: (name: string) => void;
}

const getBarLength = (file: BootFile): number => (isAttempted(file) ? file.sourceSize : file.budgetUsed);

/** Sorts files in the order in which they use the budget. Without a shared budget, each starts where the last ended. */
function sortByLoadOrder(files: readonly BootFile[], hasBudget: boolean): BootFile[] {
  const ordered = hasBudget ? files.toSorted((a, b) => a.spentBefore - b.spentBefore) : files;
  let spent = 0;
  return ordered.map((file) => {
    const spentBefore = Math.max(spent, file.spentBefore);
    spent = spentBefore + file.budgetUsed;
    return { ...file, spentBefore };
  });
}

export function BudgetTable({ preview, cost, pins, undecided, onOpen }: Props): ReactNode {
  const { boot, forecast } = preview;
  const [showsNested, setShowsNested] = useState(false);
  const usesBudget = (file: BootFile): boolean =>
    file.budgetUsed > 0 || file.status === 'dropped' || file.status === 'unknown';
  const ordered = sortByLoadOrder(boot.files.filter(usesBudget), boot.budget.total !== null);
  const isNested = (file: BootFile): boolean =>
    file.status === 'not-loaded' &&
    isInSubfolder(file.name) &&
    !getBlockInclusion(forecast, file.name) &&
    !forecast.readOnly.includes(file.name);
  const others = boot.files.filter((file) => !usesBudget(file)).toSorted(byName);
  const nested = others.filter(isNested);
  const [unloaded, more] = useShowMore(
    [...others.filter((file) => !isNested(file)), ...(showsNested ? nested : [])],
    INITIAL_UNLOADED_ROWS,
  );
  const scale = Math.max(1, ...ordered.map((file) => file.spentBefore + getBarLength(file)));

  function row(file: BootFile, order?: number): ReactNode {
    const lost = findSectionsLostInBoot(file, forecast.source.files[file.name]).length;
    const broken = pins.filter((state) => isPinBroken(state) && state.file === file.name).length;
    const remarks = [
      file.name === forecast.profile.blockFile && forecast.block?.text ? 'with boot block' : '',
      undecided(file.name) > 0 ? pluralize(undecided(file.name), 'undecided change') : '',
      forecast.requested.includes(file.name) ? 'edit requested' : '',
    ].filter(Boolean);
    return (
      <tr key={file.name}>
        <td className="muted">{order}</td>
        <td className={`name ${order ? '' : 'muted'}`}>
          {forecast.sources[file.name] ? (
            <button type="button" onClick={() => onOpen(file.name)}>
              <LongName name={file.name} />
            </button>
          ) : (
            <LongName name={file.name} />
          )}
          {remarks.length > 0 && <span className="muted remarks"> {remarks.join(' · ')}</span>}
        </td>
        <td className="chart">
          {order && (
            <div
              style={{
                marginLeft: `${(file.spentBefore / scale) * 100}%`,
                width: `${(getBarLength(file) / scale) * 100}%`,
              }}
            >
              {isAttempted(file) && !boot.staleReason ? (
                <FileMeter file={file} />
              ) : (
                <div className="meter placeholder" />
              )}
            </div>
          )}
        </td>
        <td className="number muted">
          {file.status !== 'unknown' &&
            file.sourceSize + file.budgetUsed > 0 &&
            !getBlockInclusion(forecast, file.name) &&
            `${formatNumber(file.budgetUsed)} / ${formatNumber(file.sourceSize)}`}
        </td>
        <td className="number muted">
          {file.status !== 'unknown' && file.injected && formatEstimate(cost.files[file.name] ?? 0)}
        </td>
        <td className="status">
          <StatusBadge status={getFileStatus(preview, file.name)} />
        </td>
        <td className="muted">
          {boot.staleReason && isAttempted(file) && 'As last reported: '}
          {file.reason}
          {lost > 0 && `; cuts in ${pluralize(lost, 'section')}`}
          {broken > 0 && <span className="red">; {pluralize(broken, 'pin')} cut</span>}
        </td>
      </tr>
    );
  }

  return (
    <table className="table budget" aria-label="Load order">
      <thead>
        <tr>
          <td />
          <th>Load order</th>
          <th>Where the budget goes</th>
          <th className="number">Sent / full size</th>
          <th className="number">Tokens</th>
          <th>Status</th>
          <th>Why</th>
        </tr>
      </thead>
      <tbody>
        {ordered.map((file, index) => row(file, index + 1))}
        {unloaded.map((file) => row(file))}
        {(more ?? (nested.length > 0 && !showsNested)) && (
          <tr>
            <td />
            <td colSpan={6} className="muted">
              {more ?? (
                <>
                  {pluralize(nested.length, 'more file')} in folders, not loaded.{' '}
                  <LinkButton onClick={() => setShowsNested(true)}>Show</LinkButton>
                </>
              )}
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
