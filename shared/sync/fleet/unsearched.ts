export { leftOutBy } from './policies.ts';
