import { claudeCodeConnector } from './claude-code.ts';
import { codexConnector } from './codex.ts';
import type { Connector } from './connector.ts';
import { geminiCliConnector } from './gemini-cli.ts';
import { hermesConnector } from './hermes.ts';
import { openClawConnector } from './openclaw.ts';

export const CONNECTORS: ReadonlyMap<string, Connector> = new Map([
  ['openclaw', openClawConnector],
  ['claude-code', claudeCodeConnector],
  ['codex', codexConnector],
  ['gemini-cli', geminiCliConnector],
  ['hermes', hermesConnector],
]);
