export { firstPassing } from './group-by.ts';
