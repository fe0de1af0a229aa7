import './pins.css';
import { PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PinState } from '../../shared/preview/pins/check.ts';
import { labelOf } from '../../shared/sync/fleet/pin.ts';
import { Button } from '../ui/Button.tsx';
import { StatusBadge } from './file-status.tsx';
import { pinStatus, unpin } from './pin-status.ts';

/** A pin of the open file, with the lines that it names there, counted from 0. */
export interface PlacedPin extends PinState {
  readonly lines: readonly number[];
}

interface Props {
  readonly root: string;
  readonly agent: string;
  readonly pins: readonly PlacedPin[];
  readonly onReveal: ((line: number) => void) | undefined;
}

export function FilePins({ root, agent, pins, onReveal }: Props): ReactNode {
  if (pins.length === 0) return null;
  return (
    <section aria-label="Pins">
      <h2>Pins</h2>
      {pins.map((state, index) => (
        <div key={index} className="file-pin">
          <button
            type="button"
            className="row"
            title={state.reason}
            disabled={!onReveal || state.lines.length === 0}
            onClick={() => onReveal?.(state.lines[0] ?? 0)}
          >
            <span className="grow clipped">{state.pin.text ?? state.pin.section}</span>
            <StatusBadge status={pinStatus(state)} />
          </button>
          <Button
            look="quiet"
            icon={PinOff}
            aria-label={`Unpin ${labelOf(state.pin)}`}
            onClick={() => unpin(root, agent, state.pin)}
          />
        </div>
      ))}
    </section>
  );
}
