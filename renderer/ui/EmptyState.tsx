import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  readonly icon?: LucideIcon;
  readonly title: string;
  readonly busy?: boolean;
  readonly children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, busy = false, children }: Props): ReactNode {
  return (
    <div className="empty" aria-busy={busy}>
      {busy ? <LoaderCircle className="spinning" /> : Icon && <Icon />}
      <h2>{title}</h2>
      {children}
    </div>
  );
}
