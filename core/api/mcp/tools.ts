import type { OWN_TOOLS } from '../../../shared/documents/preflight/tools.ts';
import { memoryTools } from './memory-tools.ts';
import { preflightTools } from './preflight-tools.ts';
import { remember } from './remember.ts';
import { statusTools } from './status-tools.ts';
import { taskTools } from './task-tools.ts';
import type { Tool } from './tool.ts';
import { workTools } from './work-tools.ts';

export const TOOLS: Readonly<Record<(typeof OWN_TOOLS)[number], Tool>> = {
  ...memoryTools,
  ...preflightTools,
  remember,
  ...workTools,
  ...taskTools,
  ...statusTools,
};

export const INSTRUCTIONS = [
  'Steward holds your memory beyond this prompt, your constraints and your tasks.',
  'Call briefing when you start or resume a task, and search before you guess or ask. Prefer approved results to unreviewed ones.',
  'Call preflight before an action that is hard to undo.',
  'Call record_attempt after each try, record_decision after a choice that matters, and checkpoint before you stop.',
  'Call remember for a fact that will last.',
  'Call tasks at each heartbeat, and update_task as one moves. Add any task that you are given in a conversation, or it will be lost.',
  'Call report_status when you take up other work, and fleet_status to learn what the other agents are on.',
].join('\n');
