import type { ReactNode } from 'react';
import { PinBadge, UnpinButton } from '../../components/file-status.tsx';
import type { FilePin } from '../../state/file-preview.ts';
import { RowButton } from '../../ui/Button.tsx';
import { Section } from '../../ui/Section.tsx';

interface Props {
  readonly root: string;
  readonly agent: string;
  readonly pins: readonly FilePin[];
  readonly onReveal: ((line: number) => void) | undefined;
}

export function FilePins({ root, agent, pins, onReveal }: Props): ReactNode {
  if (pins.length === 0) return null;
  return (
    <Section title="Pins">
      {pins.map((state, index) => (
        <div key={index} className="file-pin">
          <RowButton
            title={state.reason}
            disabled={!onReveal || state.lines.length === 0}
            onClick={() => onReveal?.(state.lines[0] ?? 0)}
          >
            <span className="grow clipped">{state.pin.text ?? state.pin.section}</span>
            <PinBadge state={state} />
          </RowButton>
          <UnpinButton root={root} agent={agent} pin={state.pin} />
        </div>
      ))}
    </Section>
  );
}
