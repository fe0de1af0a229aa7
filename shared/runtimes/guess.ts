export { guessRuntime } from './runtimes.ts';
