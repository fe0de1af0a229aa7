// Separate from runtimes.ts, so that only `steward verify` loads the launches.
import { indexByRuntime } from './common/boot/runtime.ts';
import type { Launch } from './common/verify/launch.ts';

export const LAUNCHES = indexByRuntime(import.meta.glob<Launch>('./*/launch.ts', { eager: true, import: 'launch' }));
