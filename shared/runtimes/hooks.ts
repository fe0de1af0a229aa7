// Separate from runtimes.ts, so that the hook starts without loading any profile.
import { byRuntime } from './common/boot/runtime.ts';
import type { Protocol } from './common/connect/hook-protocol.ts';

export const PROTOCOLS = byRuntime(import.meta.glob<Protocol>('./*/hook.ts', { eager: true, import: 'protocol' }));
