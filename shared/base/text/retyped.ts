export { withEndingsOf } from './merge-draft.ts';
