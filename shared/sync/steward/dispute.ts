export { eachOnce, type Dispute } from './decision.ts';
