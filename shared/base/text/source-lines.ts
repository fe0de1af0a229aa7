export { mistakeNote, type Mistake } from '../../documents/outline.ts';
