// Separate from runtimes.ts, so that the hook starts without loading any profile.
import { indexByRuntime } from './common/boot/runtime.ts';
import type { HookProtocol } from './common/connect/hook-protocol.ts';

export const HOOK_PROTOCOLS = indexByRuntime(
  import.meta.glob<HookProtocol>('./*/hook.ts', { eager: true, import: 'protocol' }),
);
