import { Check, CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { DELIVERY_WORDS, type Delivery } from '../../shared/sync/delivery.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';

const TONES: Record<Delivery['state'], Tone> = {
  none: 'grey',
  sent: 'grey',
  waiting: 'amber',
  'on-disk': 'green',
  loaded: 'green',
  failed: 'red',
};

export function DeliveryBadge({ state }: { state: Delivery['state'] }): ReactNode {
  return (
    <Badge tone={TONES[state]} icon={state === 'loaded' ? CheckCheck : state === 'on-disk' ? Check : undefined}>
      {DELIVERY_WORDS[state]}
    </Badge>
  );
}
