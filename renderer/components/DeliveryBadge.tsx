import { Check, CheckCheck, CircleHelp, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { DELIVERY_LABELS, type Delivery } from '../../shared/preview/deploy/delivery.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';

const TONES: Record<Delivery['state'], Tone> = {
  none: 'grey',
  sent: 'grey',
  waiting: 'amber',
  'on-disk': 'green',
  loaded: 'green',
  failed: 'red',
  unknown: 'amber',
};

const ICONS: Partial<Record<Delivery['state'], LucideIcon>> = {
  loaded: CheckCheck,
  'on-disk': Check,
  unknown: CircleHelp,
};

/** `isOld` turns green into grey, because the machine has not synced since it reported this. */
export function DeliveryBadge({ state, isOld = false }: { state: Delivery['state']; isOld?: boolean }): ReactNode {
  return (
    <Badge tone={isOld && TONES[state] === 'green' ? 'grey' : TONES[state]} icon={ICONS[state]}>
      {DELIVERY_LABELS[state]}
    </Badge>
  );
}
