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
      <Share some={losing} of={tried.length} isBad={losing > 0}>
        boot files cut
      </Share>
      {pins.length > 0 && (
        <Share some={broken || pins.length} of={pins.length} isBad={broken > 0}>
          {broken > 0 ? 'pins cut or gone' : 'pins hold'}
        </Share>
      )}
    </div>
  );
}
