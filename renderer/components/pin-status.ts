import { Check, CircleHelp, Clock, PencilLine, Scissors, SearchX } from 'lucide-react';
import { PIN_WORDS, type PinState } from '../../shared/preview/pins/check.ts';
import { labelOf, type Pin } from '../../shared/sync/fleet/pin.ts';
import { toastError } from '../state/app.ts';
import { callWithUndo } from '../state/project.ts';
import type { Status } from './file-status.tsx';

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
