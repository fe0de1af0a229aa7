import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { CLI } from './sandbox.ts';

/** The official client, on the built command. Anything on stdout that is not protocol lands in `errors`. */
export async function mcpClient(world) {
  const client = new Client({ name: 'test', version: '1' });
  const errors = [];
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the client has no such method
  client.onerror = (error) => errors.push(error);
  const args = [CLI, 'mcp', '--workspace', world.path('ws')];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: world.env('server') }));
  onTestFinished(() => client.close());
  async function ask(name, input = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return (isError ? 'ERROR ' : '') + content[0].text;
  }
  return { client, ask, errors };
}
