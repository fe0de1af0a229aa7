import { Check, CircleHelp, Clock, PencilLine, Scissors, SearchX } from 'lucide-react';
import { PIN_WORDS, type PinState } from '../../shared/pins/check.ts';
import { labelOf, type Pin } from '../../shared/pins/pin.ts';
import { toastError } from '../app/store.ts';
import type { Status } from '../boot/status.tsx';
import { callWithUndo } from '../project/store.ts';

const LOOKS: Record<PinState['status'], Omit<Status, 'label'>> = {
  holds: { tone: 'green', icon: Check },
  waits: { tone: 'amber', icon: Clock },
  changed: { tone: 'red', icon: PencilLine },
  unknown: { tone: 'amber', icon: CircleHelp },
  cut: { tone: 'red', icon: Scissors },
  gone: { tone: 'red', icon: SearchX },
};

export const pinStatus = ({ status }: PinState): Status => ({ ...LOOKS[status], label: PIN_WORDS[status] });

export function unpin(root: string, agent: string, pin: Pin): void {
  callWithUndo('pins.remove', { root, agent, pin }, `Unpinned ${labelOf(pin)}.`).catch(toastError);
}
