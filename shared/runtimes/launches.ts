// Apart from boot/runtimes.ts, so that the page does not bundle them.
import { claudeCodeLaunch } from './claude-code/launch.ts';
import { codexLaunch } from './codex/launch.ts';
import type { Launch } from './common/verify/launch.ts';
import { geminiCliLaunch } from './gemini-cli/launch.ts';
import { openClawLaunch } from './openclaw/launch.ts';

export const LAUNCHES: ReadonlyMap<string, Launch> = new Map([
  ['openclaw', openClawLaunch],
  ['claude-code', claudeCodeLaunch],
  ['codex', codexLaunch],
  ['gemini-cli', geminiCliLaunch],
]);
