import { PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatPin } from '../../../shared/sync/fleet/pin.ts';
import { getPinStatus, StatusBadge, unpin } from '../../components/file-status.tsx';
import type { FilePin } from '../../state/file-preview.ts';
import { Button, RowButton } from '../../ui/Button.tsx';

interface Props {
  readonly root: string;
  readonly agent: string;
  readonly pins: readonly FilePin[];
  readonly onReveal: ((line: number) => void) | undefined;
}

export function FilePins({ root, agent, pins, onReveal }: Props): ReactNode {
  if (pins.length === 0) return null;
  return (
    <section aria-label="Pins">
      <h2>Pins</h2>
      {pins.map((state, index) => (
        <div key={index} className="file-pin">
          <RowButton
            title={state.reason}
            disabled={!onReveal || state.lines.length === 0}
            onClick={() => onReveal?.(state.lines[0] ?? 0)}
          >
            <span className="grow clipped">{state.pin.text ?? state.pin.section}</span>
            <StatusBadge status={getPinStatus(state)} />
          </RowButton>
          <Button
            look="quiet"
            icon={PinOff}
            aria-label={`Unpin ${formatPin(state.pin)}`}
            onClick={() => unpin(root, agent, state.pin)}
          />
        </div>
      ))}
    </section>
  );
}
