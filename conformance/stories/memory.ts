// An OpenClaw agent that writes its memory with its own tool.
import path from 'node:path';
import type { ToolCall } from '../../shared/runtimes/common/verify/data.ts';
import type { Script } from './agent.ts';
import { read, workspace } from './stage.ts';

export const memoryFile = path.join(workspace, 'MEMORY.md');
export const memory = (): string => read(memoryFile);

export const write = (content: string): ToolCall => ({ name: 'write', arguments: { path: 'MEMORY.md', content } });

export const notes = (line: string): Script =>
  function* noting() {
    yield write(`${memory()}${line}\n`);
  };
