const collator = new Intl.Collator('en', { numeric: true });

/** Sorts numbers by value: `shop-2` comes before `shop-10`. */
export const compareNatural = (a: string, b: string): number => collator.compare(a, b);

export const byName = (a: { readonly name: string }, b: { readonly name: string }): number =>
  compareNatural(a.name, b.name);

/** Items without an agent come first. */
export const byAgent = (a: { readonly agent?: string | null }, b: { readonly agent?: string | null }): number =>
  compareNatural(a.agent ?? '', b.agent ?? '');
