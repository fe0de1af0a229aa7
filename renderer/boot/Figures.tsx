import type { ReactNode } from 'react';
import { isLosing, isTried, survivalOf } from '../../shared/boot/boot.ts';
import type { Cost } from '../../shared/boot/cost.ts';
import { isBroken, type PinState } from '../../shared/pins/check.ts';
import { about, amount, number, percent } from '../../shared/text/wording.ts';
import { FillMeter } from './Meter.tsx';
import type { Outlook } from './outlook.ts';

interface Props {
  readonly outlook: Outlook;
  readonly cost: Cost;
  readonly pins: readonly PinState[];
  readonly onPrice: () => void;
}

function Share({ bad, of, children }: { bad: number; of: number; children: ReactNode }): ReactNode {
  return (
    <div>
      <p className={`figure ${bad > 0 ? 'red' : ''}`}>
        {bad} of {of}
      </p>
      {children}
    </div>
  );
}

export function Figures({ outlook: { boot, forecast }, cost, pins, onPrice }: Props): ReactNode {
  const tried = boot.files.filter(isTried);
  const { spent, total } = boot.budget;
  const broken = pins.filter(isBroken).length;
  return (
    <div className="figures">
      <div>
        <p className="figure">{tried.length > 0 ? percent(survivalOf(boot)) : '–'}</p>
        of the boot files arrives
      </div>
      <div>
        <p className="figure">{number(spent)}</p>
        {total !== null && `of ${number(total)} `}
        {forecast.profile.unit} spent
        {total !== null && <FillMeter used={spent} of={total} label="of the budget is spent" />}
      </div>
      <div>
        <p className="figure">{about(cost.tokens)}</p>
        tokens at every start
        <p>
          <button type="button" className="link" onClick={onPrice}>
            {cost.perStart === null
              ? 'Set a price…'
              : `${amount(cost.perStart)} a start${cost.perDay === null ? '' : ` · ${amount(cost.perDay)} a day`}`}
          </button>
        </p>
      </div>
      <Share bad={tried.filter(isLosing).length} of={tried.length}>
        boot files cut
      </Share>
      {pins.length > 0 && (
        <Share bad={broken} of={pins.length}>
          {pins.length === 1 ? 'pin' : 'pins'} not holding
        </Share>
      )}
    </div>
  );
}
