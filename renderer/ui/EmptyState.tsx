import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export function EmptyState({
  icon: Icon,
  title,
  busy = false,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  busy?: boolean;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty" aria-busy={busy}>
      {busy ? <LoaderCircle className="spinning" /> : Icon && <Icon />}
      <h2>{title}</h2>
      {children}
    </div>
  );
}
