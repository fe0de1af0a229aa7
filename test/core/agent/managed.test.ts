import { expect, test } from 'vitest';
import { assertDefined } from '../../../shared/base/errors.ts';
import type { Host } from '../../../shared/runtimes/common/boot/host.ts';
import { ConfigEditor } from '../../../shared/runtimes/common/connect/config-editor.ts';
import { CONNECTORS } from '../../../shared/runtimes/connectors.ts';

test.each([
  ['claude-code', '/etc/claude-code/managed-settings.json', { allowManagedHooksOnly: true }],
  ['claude-code', 'C:/Program Files/ClaudeCode/managed-settings.json', { allowManagedHooksOnly: true }],
  ['gemini-cli', '/etc/gemini-cli/settings.json', { hooksConfig: { enabled: false } }],
  ['gemini-cli', '/Library/Application Support/GeminiCli/settings.json', { hooksConfig: { enabled: false } }],
])('the hook of %s is not reported as running when %s switches it off', (runtime, file, settings) => {
  const host: Host = {
    workspace: '/work',
    local: '/work',
    cwd: '/work',
    userHome: '/home/agent',
    config: undefined,
    env: {},
    stat: (path) =>
      `${file}/`.startsWith(`${path}/`) ? { kind: path === file ? 'file' : 'folder', real: path, bytes: 0 } : undefined,
    read: (path) => (path === file ? JSON.stringify(settings) : undefined),
    list: () => [],
  };
  const site = { agent: 'ops', host, runtime, version: '', home: '/own', program: ['steward'], stateFolder: '/state' };
  const [connector, configs] = [assertDefined(CONNECTORS.get(runtime)), new ConfigEditor(host)];
  connector.connect(configs, site);
  expect(connector.findProblem(configs, site)).toMatchObject({
    kind: 'disabled',
    message: expect.stringContaining(file),
  });
});
