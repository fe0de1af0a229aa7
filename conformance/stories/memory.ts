// An OpenClaw agent that writes its memory with its own tool.
import path from 'node:path';
import type { MockToolCall } from '../../shared/runtimes/common/verify/model-api.ts';
import type { AgentScript } from './agent.ts';
import { read, workspace } from './fixture.ts';

export const memoryFile = path.join(workspace, 'MEMORY.md');
export const readMemory = (): string => read(memoryFile);

export const writeMemory = (content: string): MockToolCall => ({
  name: 'write',
  arguments: { path: 'MEMORY.md', content },
});

export const appendToMemory = (line: string): AgentScript =>
  function* noting() {
    yield writeMemory(`${readMemory()}${line}\n`);
  };
