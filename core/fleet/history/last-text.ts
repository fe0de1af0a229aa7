export { lastText } from './text-at.ts';
