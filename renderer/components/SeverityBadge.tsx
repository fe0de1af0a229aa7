import { Ban, Check, CircleHelp, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict } from '../../shared/documents/preflight/verdict.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';

export const VERDICT_STYLES: Record<Verdict['verdict'], { label: string; tone: Tone; icon: LucideIcon }> = {
  block: { label: 'Block', tone: 'red', icon: Ban },
  ask: { label: 'Ask', tone: 'amber', icon: CircleHelp },
  warn: { label: 'Warn', tone: 'amber', icon: TriangleAlert },
  allow: { label: 'Allow', tone: 'green', icon: Check },
};

export function SeverityBadge({ verdict, children }: { verdict: Verdict['verdict']; children?: ReactNode }): ReactNode {
  const { label, tone, icon } = VERDICT_STYLES[verdict];
  return (
    <Badge tone={tone} icon={icon}>
      {children ?? label}
    </Badge>
  );
}
