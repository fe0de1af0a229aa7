// This uses the global `crypto`, which Node loads on first use, so that the hook does not pay for it.
/** The name is hidden and not markdown, so no runtime loads a file that a crash leaves behind. */
export const createTemporaryName = (): string =>
  `.steward-${Buffer.from(crypto.getRandomValues(new Uint8Array(6))).toString('hex')}.tmp`;
export const isTemporaryName = (name: string): boolean => /^\.steward-[0-9a-f]{12}\.tmp$/.test(name);
