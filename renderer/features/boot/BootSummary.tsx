import type { ReactNode } from 'react';
import { formatEstimate, formatNumber, formatPercent, formatPrice } from '../../../shared/base/text/format.ts';
import { isPinBroken, type PinState } from '../../../shared/preview/pins/check.ts';
import type { BootCost } from '../../../shared/preview/trace/cost.ts';
import {
  getBootSurvival,
  isAttempted,
  isAttemptedOrUnknown,
  isCutOrDropped,
} from '../../../shared/runtimes/common/boot/boot.ts';
import { toDisplayedFile } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import { FillMeter } from '../../components/Meter.tsx';
import type { BootPreview } from '../../state/boot-preview.ts';
import { LinkButton } from '../../ui/Button.tsx';

interface Props {
  readonly preview: BootPreview;
  readonly cost: BootCost;
  readonly pins: readonly PinState[];
  readonly onPrice: () => void;
}

/** Ordered from most to least serious. */
const PIN_SUMMARIES: readonly (readonly [words: string, test: (state: PinState) => boolean])[] = [
  ['pins cut or missing', isPinBroken],
  ['pins changed', ({ status }) => status === 'changed'],
  ['pins unknown', ({ status }) => status === 'unknown'],
  ['pins pending', ({ status }) => status === 'waits'],
];

const renderFraction = (count: number, total: number, isBad: boolean, label: string): ReactNode => (
  <div>
    <p className={`figure ${isBad ? 'red' : ''}`}>{`${count} of ${total}`}</p>
    {label}
  </div>
);

export function BootSummary({ preview: { boot, forecast }, cost, pins, onPrice }: Props): ReactNode {
  const attemptedFiles = boot.files.filter(isAttempted);
  const { spent, total } = boot.budget;
  const cutCount = attemptedFiles.filter(isCutOrDropped).length;
  const bootFiles = boot.files.filter(isAttemptedOrUnknown);
  const unknown = bootFiles.filter((file) => toDisplayedFile(boot, file).status === 'unknown').length;
  const [pinLabel = 'pins loaded', hasProblem] = PIN_SUMMARIES.find(([, test]) => pins.some(test)) ?? [];
  const pinCount = hasProblem ? pins.filter(hasProblem).length : pins.length;
  return (
    <div className="figures">
      <div>
        <p className="figure">
          {unknown > 0 ? 'Unknown' : attemptedFiles.length > 0 ? formatPercent(getBootSurvival(boot)) : '–'}
        </p>
        {unknown > 0 && 'how much '}of the boot text is loaded
      </div>
      <div>
        <p className="figure">{unknown > 0 ? '–' : formatNumber(spent)}</p>
        {total !== null && `of ${formatNumber(total)} `}
        {forecast.profile.unit} used
        {total !== null && unknown === 0 && <FillMeter used={spent} of={total} label="of the budget is used" />}
      </div>
      <div>
        <p className="figure">{unknown > 0 ? '–' : formatEstimate(cost.tokens)}</p>
        tokens per session start
        <p>
          <LinkButton onClick={onPrice}>
            {cost.perStart === null
              ? 'Set a price…'
              : `${formatPrice(cost.perStart)} per start${cost.perDay === null ? '' : ` · ${formatPrice(cost.perDay)} per day`}`}
          </LinkButton>
        </p>
      </div>
      {unknown > 0
        ? renderFraction(unknown, bootFiles.length, true, 'boot files unknown')
        : renderFraction(cutCount, bootFiles.length, cutCount > 0, 'boot files cut')}
      {pins.length > 0 && renderFraction(pinCount, pins.length, Boolean(hasProblem), pinLabel)}
    </div>
  );
}
