import type { ReactNode } from 'react';
import type { Summary } from '../../shared/documents/evals/verdict.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';

const TONES: Partial<Record<Summary['state'], Tone>> = {
  fails: 'red',
  overdue: 'amber',
  'not-allowed': 'amber',
  passes: 'green',
};

export function CheckBadge({ state, label }: Pick<Summary, 'state' | 'label'>): ReactNode {
  return <Badge tone={TONES[state] ?? 'grey'}>{label}</Badge>;
}
