import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'green' | 'amber' | 'red' | 'grey';

interface Props {
  readonly tone: Tone;
  readonly icon?: LucideIcon | undefined;
  readonly title?: string;
  readonly children: ReactNode;
}

export function Badge({ tone, icon: Icon, title, children }: Props): ReactNode {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
