import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  readonly look?: 'plain' | 'primary' | 'quiet';
  readonly icon?: LucideIcon;
  readonly busy?: boolean;
  /** The keyboard shortcut to show. */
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
  // A busy button does not use `disabled`, because it would lose the focus.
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

/** A button that shows only an icon. `label` is its tooltip and its accessible name. */
export function IconButton({ label, ...rest }: Props & { label: string }): ReactNode {
  return <Button look="quiet" aria-label={label} {...rest} />;
}

/** A button that looks like a link, for use inside a sentence. */
export function LinkButton(props: ComponentProps<'button'>): ReactNode {
  return <button type="button" className="link" {...props} />;
}

interface RowProps extends ComponentProps<'button'> {
  readonly isCurrent?: boolean;
}

/** One row of a list to choose from. */
export function RowButton({ isCurrent = false, className = '', ...rest }: RowProps): ReactNode {
  return <button type="button" className={`row ${className}`} aria-current={isCurrent || undefined} {...rest} />;
}
