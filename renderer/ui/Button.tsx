import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  readonly look?: 'plain' | 'primary' | 'quiet';
  readonly icon?: LucideIcon;
  readonly busy?: boolean;
  /** The key that does the same. */
  readonly shortcut?: string;
}

export function Button({
  look = 'plain',
  icon: Icon,
  busy = false,
  shortcut,
  disabled,
  children,
  ...rest
}: Props): ReactNode {
  return (
    <button type="button" title={rest['aria-label']} {...rest} className={`button ${look}`} disabled={busy || disabled}>
      {busy ? <LoaderCircle className="spinning" /> : Icon && <Icon />}
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </button>
  );
}
