import { randomBytes } from 'node:crypto';

/** Hidden, and no markdown, so that no runtime would load one that a crash leaves behind. */
export const temporaryName = (): string => `.steward-${randomBytes(6).toString('hex')}.tmp`;
export const isTemporary = (name: string): boolean => /^\.steward-[0-9a-f]{12}\.tmp$/.test(name);
