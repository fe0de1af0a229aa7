export { MOST_IN_A_MESSAGE } from '../../../core/fleet/monitoring/webhook.ts';
