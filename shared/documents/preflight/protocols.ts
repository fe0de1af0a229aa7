export type { Call, Protocol } from '../../runtimes/common/connect/hook-protocol.ts';
export { PROTOCOLS } from '../../runtimes/hooks.ts';
