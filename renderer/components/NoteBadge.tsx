import type { ReactNode } from 'react';
import { Badge } from '../ui/Badge.tsx';

export function NoteBadge(): ReactNode {
  return (
    <Badge tone="grey" title="A note is recorded and screened, but not reviewed">
      Note
    </Badge>
  );
}
