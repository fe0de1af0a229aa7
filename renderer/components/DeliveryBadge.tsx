import { Check, CheckCheck, CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { DELIVERY_LABELS, type Delivery } from '../../shared/preview/deploy/delivery.ts';
import { StatusBadge, type BadgeStatus } from './file-status.tsx';

const STYLES: Record<Delivery['state'], Omit<BadgeStatus, 'label'>> = {
  none: { tone: 'grey' },
  sent: { tone: 'grey' },
  waiting: { tone: 'amber' },
  'on-disk': { tone: 'green', icon: Check },
  loaded: { tone: 'green', icon: CheckCheck },
  failed: { tone: 'red' },
  unknown: { tone: 'amber', icon: CircleHelp },
};

/** `isOld` turns green into grey, because the machine has not synced since it reported this. */
export function DeliveryBadge({ state, isOld = false }: { state: Delivery['state']; isOld?: boolean }): ReactNode {
  const { tone, icon } = STYLES[state];
  return (
    <StatusBadge status={{ tone: isOld && tone === 'green' ? 'grey' : tone, icon, label: DELIVERY_LABELS[state] }} />
  );
}
