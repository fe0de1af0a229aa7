import type { ReactNode } from 'react';
import { about, amount, number, percent } from '../../../shared/base/text/wording.ts';
import { isBroken, type PinState } from '../../../shared/preview/pins/check.ts';
import type { Cost } from '../../../shared/preview/trace/cost.ts';
import { isLosing, isTried, isWanted, survivalOf } from '../../../shared/runtimes/common/boot/boot.ts';
import { asShown } from '../../../shared/runtimes/common/boot/unseen.ts';
import { FillMeter } from '../../components/Meter.tsx';
import type { Outlook } from '../../state/outlook.ts';
import { LinkButton } from '../../ui/Button.tsx';

interface Props {
  readonly outlook: Outlook;
  readonly cost: Cost;
  readonly pins: readonly PinState[];
  readonly onPrice: () => void;
}

/** The worst first. */
const PIN_FIGURES: readonly (readonly [words: string, test: (state: PinState) => boolean])[] = [
  ['pins cut or gone', isBroken],
  ['pins changed', ({ status }) => status === 'changed'],
  ['pins unknown', ({ status }) => status === 'unknown'],
  ['pins wait', ({ status }) => status === 'waits'],
];

function Share({
  some,
  of,
  isBad,
  children,
}: {
  some: number;
  of: number;
  isBad: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <div>
      <p className={`figure ${isBad ? 'red' : ''}`}>
        {some} of {of}
      </p>
      {children}
    </div>
  );
}

export function Figures({ outlook: { boot, forecast }, cost, pins, onPrice }: Props): ReactNode {
  const tried = boot.files.filter(isTried);
  const { spent, total } = boot.budget;
  const losing = tried.filter(isLosing).length;
  const wanted = boot.files.filter(isWanted);
  const unknown = wanted.filter((file) => asShown(boot, file).status === 'unknown').length;
  const worst = PIN_FIGURES.map(([words, test]) => ({ words, some: pins.filter(test).length })).find(
    ({ some }) => some > 0,
  );
  return (
    <div className="figures">
      <div>
        <p className="figure">{unknown > 0 ? 'Unknown' : tried.length > 0 ? percent(survivalOf(boot)) : '–'}</p>
        {unknown > 0 && 'how much '}of the boot files arrives
      </div>
      <div>
        <p className="figure">{unknown > 0 ? '–' : number(spent)}</p>
        {total !== null && `of ${number(total)} `}
        {forecast.profile.unit} spent
        {total !== null && unknown === 0 && <FillMeter used={spent} of={total} label="of the budget is spent" />}
      </div>
      <div>
        <p className="figure">{unknown > 0 ? '–' : about(cost.tokens)}</p>
        tokens at every start
        <p>
          <LinkButton onClick={onPrice}>
            {cost.perStart === null
              ? 'Set a price…'
              : `${amount(cost.perStart)} a start${cost.perDay === null ? '' : ` · ${amount(cost.perDay)} a day`}`}
          </LinkButton>
        </p>
      </div>
      <Share some={unknown || losing} of={wanted.length} isBad={unknown + losing > 0}>
        boot files {unknown > 0 ? 'unknown' : 'cut'}
      </Share>
      {pins.length > 0 && (
        <Share some={worst?.some ?? pins.length} of={pins.length} isBad={worst !== undefined}>
          {worst?.words ?? 'pins hold'}
        </Share>
      )}
    </div>
  );
}
