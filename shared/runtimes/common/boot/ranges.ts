export { rangesOver } from './coverage.ts';
