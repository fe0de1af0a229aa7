import { Check, Clock, Scissors, SearchX } from 'lucide-react';
import { PIN_WORDS, type PinState } from '../../shared/pins/check.ts';
import { labelOf, type Pin } from '../../shared/pins/pin.ts';
import { call } from '../api/client.ts';
import { toast, toastError } from '../app/store.ts';
import type { Status } from '../boot/status.tsx';
import { refresh, undoEdit } from '../project/store.ts';

const LOOKS: Record<PinState['status'], Omit<Status, 'label'>> = {
  holds: { tone: 'green', icon: Check },
  waits: { tone: 'amber', icon: Clock },
  cut: { tone: 'red', icon: Scissors },
  gone: { tone: 'red', icon: SearchX },
};

export const pinStatus = ({ status }: PinState): Status => ({ ...LOOKS[status], label: PIN_WORDS[status] });

export function unpin(root: string, agent: string, pin: Pin): void {
  const undo = (): Promise<void> => undoEdit(root);
  call('pins.remove', { root, agent, pin })
    .then(refresh)
    .then(() => toast(`Unpinned ${labelOf(pin)}.`, { undo }), toastError);
}
