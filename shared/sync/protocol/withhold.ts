export { withheldIn } from './snapshot.ts';
