import type { CaseGenerator } from './case.ts';
import { claudeCodeCases } from './cases/claude-code.ts';
import { codexCases } from './cases/codex.ts';
import { geminiCliCases } from './cases/gemini-cli.ts';
import { openClawCases } from './cases/openclaw.ts';

/** The quickest first. */
export const GENERATORS: ReadonlyMap<string, CaseGenerator> = new Map([
  ['claude-code', claudeCodeCases],
  ['codex', codexCases],
  ['gemini-cli', geminiCliCases],
  ['openclaw', openClawCases],
]);
