// Apart from boot/runtimes.ts, so that the page does not bundle them.
import { claudeCodeLaunch } from '../boot/claude-code/launch.ts';
import { codexLaunch } from '../boot/codex/launch.ts';
import { geminiCliLaunch } from '../boot/gemini-cli/launch.ts';
import { openClawLaunch } from '../boot/openclaw/launch.ts';
import type { Launch } from './launch.ts';

export const LAUNCHES: ReadonlyMap<string, Launch> = new Map([
  ['openclaw', openClawLaunch],
  ['claude-code', claudeCodeLaunch],
  ['codex', codexLaunch],
  ['gemini-cli', geminiCliLaunch],
]);
