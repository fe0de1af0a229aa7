import { Ban, Check, CircleHelp, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict } from '../../shared/documents/preflight/verdict.ts';
import { StatusBadge, type BadgeStatus } from './file-status.tsx';

export const VERDICT_STYLES: Record<Verdict['verdict'], Required<BadgeStatus>> = {
  block: { label: 'Block', tone: 'red', icon: Ban },
  ask: { label: 'Ask', tone: 'amber', icon: CircleHelp },
  warn: { label: 'Warn', tone: 'amber', icon: TriangleAlert },
  allow: { label: 'Allow', tone: 'green', icon: Check },
};

export function SeverityBadge({ verdict, label }: { verdict: Verdict['verdict']; label?: string }): ReactNode {
  const status = VERDICT_STYLES[verdict];
  return <StatusBadge status={{ ...status, label: label ?? status.label }} />;
}
