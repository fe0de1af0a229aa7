import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'green' | 'amber' | 'red' | 'grey';

export function Badge({
  tone,
  icon: Icon,
  title,
  children,
}: {
  tone: Tone;
  icon?: LucideIcon | undefined;
  title?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
