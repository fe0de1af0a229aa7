export { firstTries } from './health.ts';
