import type { ComponentProps, ReactNode } from 'react';

/** A part of a page whose heading is also its accessible name. */
export function Section({ title, children, ...rest }: ComponentProps<'section'> & { title: string }): ReactNode {
  return (
    <section aria-label={title} {...rest}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
