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
  onClick,
  children,
  ...rest
}: Props): ReactNode {
  // A busy button is not disabled outright, since it would lose the focus.
  return (
    <button
      type="button"
      title={rest['aria-label']}
      {...rest}
      className={`button ${look}`}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
    >
      {busy ? <LoaderCircle className="spinning" /> : Icon && <Icon />}
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </button>
  );
}
