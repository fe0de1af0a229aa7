import { claudeCodeConnector } from './claude-code/connector.ts';
import { codexConnector } from './codex/connector.ts';
import type { Connector } from './common/connect/connector.ts';
import { geminiCliConnector } from './gemini-cli/connector.ts';
import { hermesConnector } from './hermes/connector.ts';
import { openClawConnector } from './openclaw/connector.ts';

export const CONNECTORS: ReadonlyMap<string, Connector> = new Map([
  ['openclaw', openClawConnector],
  ['claude-code', claudeCodeConnector],
  ['codex', codexConnector],
  ['gemini-cli', geminiCliConnector],
  ['hermes', hermesConnector],
]);
