export { membershipFolder } from './desk.ts';
