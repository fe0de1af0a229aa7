// Separate from runtimes.ts, so that the page and `steward preview` do not load the connectors.
import { indexByRuntime } from './common/boot/runtime.ts';
import type { Connector } from './common/connect/connector.ts';

export const CONNECTORS = indexByRuntime(
  import.meta.glob<Connector>('./*/connector.ts', { eager: true, import: 'connector' }),
);
