// The global `crypto` is loaded only once it is used, which a hook never does.
/** Hidden, and no markdown, so that no runtime would load one that a crash leaves behind. */
export const temporaryName = (): string =>
  `.steward-${Buffer.from(crypto.getRandomValues(new Uint8Array(6))).toString('hex')}.tmp`;
export const isTemporary = (name: string): boolean => /^\.steward-[0-9a-f]{12}\.tmp$/.test(name);
