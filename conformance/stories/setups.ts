// Each runtime as a user might set it up before using Steward, but with a mock model and permission to run any command.
import type { UnknownRecord } from '../../shared/base/unknown-values.ts';
import { DUMMY_KEY } from '../../shared/runtimes/common/verify/launch.ts';
import { formatJsonFile, type MockToolCall } from '../../shared/runtimes/common/verify/model-api.ts';
import { isVersionAtLeast } from '../../shared/runtimes/openclaw/releases.ts';
import { anthropicMessages, chatCompletions, geminiContents, openAiResponses, type MockModelApi } from './apis.ts';

export interface StorySetup {
  readonly api: MockModelApi;
  readonly env: Readonly<Record<string, string>>;
  /** Keyed by path in the home folder. The first is the config that `agent connect` edits. */
  readonly files: Readonly<Record<string, string>>;
  args(message: string, session: string): string[];
  shell(command: string): MockToolCall;
  write(path: string): MockToolCall;
  /** A tool of the server that `agent connect` adds. */
  steward(tool: string, input: UnknownRecord): MockToolCall;
  /** The arguments of the runs that compact the last session and continue it. Absent if Steward gets no event for that. */
  readonly compaction?: readonly (readonly string[])[];
  /** The edit with which a user disables hooks, and the state that Steward then reports. */
  readonly switchOff: readonly [from: RegExp, to: string, state: string];
}

interface SetupContext {
  readonly modelUrl: string;
  readonly home: string;
  readonly workspace: string;
  readonly version: string;
}

const withComment = (config: UnknownRecord): string => `// The user's own settings.\n${formatJsonFile(config)}`;
const formatAddFilePatch = (path: string): string => `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`;

function openClaw({ modelUrl, home, workspace, version }: SetupContext): StorySetup {
  const model = { id: 'mock', name: 'mock', input: ['text'], contextWindow: 1_000_000, maxTokens: 1_024 };
  const off = isVersionAtLeast(version, '2026.8.1') ? { enabled: false } : undefined;
  const config = {
    agents: { defaults: { workspace, model: { primary: 'mock/mock' }, skipBootstrap: true } },
    models: {
      mode: 'replace',
      providers: { mock: { baseUrl: `${modelUrl}/v1`, apiKey: DUMMY_KEY, api: 'openai-completions', models: [model] } },
      catalogRefresh: off,
    },
    gateway: {
      mode: 'local',
      bind: 'loopback',
      auth: { mode: 'token', token: `${DUMMY_KEY}-token-for-one-story` },
      controlUi: { enabled: false },
    },
    discovery: { mdns: { mode: 'off' } },
    browser: { enabled: false },
    telemetry: off,
    update: { checkOnStart: false },
    logging: { file: `${home}/openclaw.log` },
  };
  const keyed = (session: string): string[] =>
    isVersionAtLeast(version, '2026.5.22') ? ['--session-key', `agent:main:${session}`] : ['--agent', 'main'];
  return {
    api: chatCompletions,
    env: { OPENCLAW_NO_AUTO_UPDATE: '1', OPENCLAW_DISABLE_BONJOUR: '1', OPENCLAW_NO_RESPAWN: '1' },
    files: { '.openclaw/openclaw.json': withComment(config), '.npmrc': 'offline=true\nfetch-retries=0\n' },
    args: (message, session) => ['agent', '--local', ...keyed(session), '--message', message],
    shell: (command) => ({ name: 'exec', arguments: { command } }),
    write: (path) => ({ name: 'write', arguments: { path, content: 'x' } }),
    steward: (tool, input) =>
      isVersionAtLeast(version, '2026.9.6')
        ? { name: 'tool_call', arguments: { id: `steward-ops__${tool}`, args: input } }
        : { name: `steward-ops__${tool}`, arguments: input },
    switchOff: [/"enabled": true/, '"enabled": false', 'disabled'],
  };
}

const claudeCode = ({ modelUrl }: SetupContext): StorySetup => ({
  api: anthropicMessages,
  env: {
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  },
  files: {
    '.claude/settings.json': formatJsonFile({ permissions: { defaultMode: 'acceptEdits', allow: ['Bash', 'Write'] } }),
  },
  args: (message) => ['-p', message],
  shell: (command) => ({ name: 'Bash', arguments: { command } }),
  write: (path) => ({ name: 'Write', arguments: { file_path: path, content: 'x' } }),
  steward: (tool, input) => ({ name: `mcp__steward__${tool}`, arguments: input }),
  compaction: ['/compact', 'Go on'].map((message) => ['--continue', '-p', message]),
  switchOff: [/^\{/, '{ "disableAllHooks": true,', 'disabled'],
});

function codex({ modelUrl }: SetupContext): StorySetup {
  const config = [
    '# The user’s own settings.',
    'model_provider = "mock"',
    'check_for_update_on_startup = false',
    'analytics = { enabled = false }',
    'features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }',
    '',
    '[model_providers.mock]',
    'name = "mock"',
    `base_url = "${modelUrl}/v1"`,
    'env_key = "MOCK_KEY"',
    'wire_api = "responses"',
    '',
  ];
  // Its default model reaches every tool through a script.
  const script = (tool: string, input: unknown): MockToolCall => ({
    name: 'exec',
    arguments: `text(await tools.${tool}(${JSON.stringify(input)}));`,
  });
  return {
    api: openAiResponses,
    env: { MOCK_KEY: DUMMY_KEY },
    files: { '.codex/config.toml': config.join('\n') },
    args: (message) => ['exec', '--skip-git-repo-check', '--sandbox', 'danger-full-access', message],
    shell: (cmd) => script('exec_command', { cmd }),
    write: (path) => script('apply_patch', formatAddFilePatch(path)),
    steward: (tool, input) => script(`mcp__steward__${tool}`, input),
    compaction: [
      ['exec', '--skip-git-repo-check', '-c', 'model_auto_compact_token_limit=50', 'resume', '--last', 'Go on'],
    ],
    switchOff: [/sha256:\w{8}/, 'sha256:00000000', 'untrusted'],
  };
}

const geminiCli = ({ modelUrl, workspace }: SetupContext): StorySetup => ({
  api: geminiContents,
  env: { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: DUMMY_KEY, GEMINI_CLI_NO_RELAUNCH: 'true' },
  files: {
    '.gemini/settings.json': withComment({
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
    }),
    '.gemini/trustedFolders.json': formatJsonFile({ [workspace]: 'TRUST_FOLDER' }),
  },
  args: (message) => ['-m', 'gemini-2.5-pro', '--yolo', '-p', message],
  shell: (command) => ({ name: 'run_shell_command', arguments: { command } }),
  write: (path) => ({ name: 'write_file', arguments: { file_path: path, content: 'x' } }),
  steward: (tool, input) => ({ name: `mcp_steward_${tool}`, arguments: input }),
  switchOff: [/^\{/m, '{ "hooksConfig": { "disabled": ["steward"] },', 'disabled'],
});

export const SETUPS: ReadonlyMap<string, (around: SetupContext) => StorySetup> = new Map([
  ['openclaw', openClaw],
  ['claude-code', claudeCode],
  ['codex', codex],
  ['gemini-cli', geminiCli],
]);
