// The MCP server, over stdio. Nothing but the protocol may be written to stdout.
import { setFlagsFromString } from 'node:v8';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createConversation } from '../../../core/api/mcp/tool.ts';
import { MCP_INSTRUCTIONS, MCP_TOOLS } from '../../../core/api/mcp/tools.ts';
import type { Context } from '../../../core/platform/context.ts';
import { explainError } from '../../../core/platform/disk/errors.ts';
import { version } from '../../../package.json';
import { SerialQueue } from '../../../shared/base/serial-queue.ts';
import { printWarning } from '../../common/output.ts';

export function serveMcp(context: Context, workspace: string): void {
  // One server runs for each session, so save memory. By default V8 lets the heap grow to several times the search index.
  setFlagsFromString('--heap-growing-percent=25');
  const conversation = createConversation(context, workspace);
  // Calls can overlap, and each must see what the previous one wrote.
  const queue = new SerialQueue();

  function createServer(): McpServer {
    const server = new McpServer({ name: 'steward', version }, { instructions: MCP_INSTRUCTIONS });
    for (const [name, tool] of Object.entries(MCP_TOOLS)) {
      const annotations = { readOnlyHint: tool.isReadOnly, destructiveHint: false, openWorldHint: false };
      server.registerTool(name, { description: tool.description, inputSchema: tool.input, annotations }, (input) =>
        queue
          .run(() => tool.run(conversation, input))
          .then(
            (text) => ({ content: [{ type: 'text' as const, text }] }),
            (error: unknown) => {
              const { message, next } = explainError(error);
              return { isError: true, content: [{ type: 'text' as const, text: `${message} ${next}` }] };
            },
          ),
      );
    }
    return server;
  }
  serveStdio(createServer, { onerror: (error) => printWarning(`steward: ${error.message}`) });
}
