export { pauseAfter } from '../../base/text/time.ts';
