// The shape of an MCP tool. Tools answer with text only. If they also returned structured data, a runtime might show
// the model either or both, and the answer could exceed its size budget.
import { z } from 'zod';
import type { CitedEntry, LedgerEvent } from '../../../shared/documents/ledger/event.ts';
import { AgentMemory } from '../../agent/memory/agent-memory.ts';
import type { Context } from '../../platform/context.ts';

/** The state of one MCP server, which usually serves one conversation. */
export interface McpConversation {
  readonly context: Context;
  readonly memory: AgentMemory;
  /** The entries that searches and briefings have returned, by id, newest last. */
  readonly retrieved: Map<string, { readonly cited: CitedEntry; readonly time: number }>;
}

export const createConversation = (context: Context, workspace: string): McpConversation => ({
  context,
  memory: AgentMemory.open(context, workspace),
  retrieved: new Map(),
});

export const appendToLedger = ({ context, memory }: McpConversation, event: LedgerEvent): Promise<void> =>
  memory.workspaceState.ledger.append(context.now(), event);

export interface McpTool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  readonly description: string;
  readonly input: z.ZodObject<Shape>;
  readonly isReadOnly: boolean;
  run(conversation: McpConversation, input: z.output<z.ZodObject<Shape>>): Promise<string>;
}

export const textArgument = (maxLength: number, description: string): z.ZodString =>
  z.string().trim().min(1, 'It is empty').max(maxLength, `Use at most ${maxLength} characters`).describe(description);
export const listArgument = (description: string): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(z.string().trim().max(500)).max(20).default([]).describe(description);

/** An argument that the runtime sets if it knows the session kind. The value "group" can only hide things from the answer. */
export const session = z
  .enum(['private', 'group'])
  .default('private')
  .describe('"group" if anyone other than your owner can read the answer');

export const defineTool = <Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: McpTool<Shape>['run'],
  isReadOnly = false,
): McpTool<Shape> => ({ description, input: z.object(shape), isReadOnly, run });

export const PRIVATE_ONLY_REPLY =
  'That is not available where anyone other than your owner can read it. Ask in your main session.';
