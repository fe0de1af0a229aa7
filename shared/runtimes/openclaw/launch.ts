import { sure } from '../../base/errors.ts';
import { join } from '../../base/paths/machine-path.ts';
import { type Table } from '../../base/table.ts';
import { SESSIONS, type Session } from '../../base/sessions.ts';
import { asJson } from '../common/verify/data.ts';
import { DUMMY_KEY, PROBE, type Launch, type Stage, type Start } from '../common/verify/launch.ts';
import { compareVersions } from '../common/verify/versions.ts';
import { readRequest } from './request.ts';

const SPEECH = 'speech-core/runtime-api.js';
const SESSION_ID = '11111111-1111-4111-8111-111111111111';
/** OpenClaw derives a session's kind from its key. */
const KEYS: Partial<Record<Session, string>> = {
  main: 'main',
  direct: 'telegram:direct:1001',
  group: 'telegram:group:1002',
  channel: 'discord:channel:1003',
  subagent: 'subagent:00000000-0000-4000-8000-000000000001',
  cron: 'cron:job1',
};

// An unknown flag or config key stops a run, so each is given only to the releases that have it.
const hasSessionKeyFlag = (version: string): boolean => compareVersions(version, '2026.5.22') >= 0;
const hasAgentMap = (version: string): boolean => compareVersions(version, '2026.8.1') >= 0;

/** Built from the boot settings and not copied, because the user's own config is full of credentials and channels. */
function bootConfig({ settings, version }: Stage, defaults: Table = {}): Table {
  const limits = ({ fileLimit, totalLimit }: typeof settings.own = {}): Table => ({
    bootstrapMaxChars: fileLimit,
    bootstrapTotalMaxChars: totalLimit,
  });
  const own = limits(settings.own);
  const agents = hasAgentMap(version) ? { entries: { main: own } } : { list: [{ id: 'main', ...own }] };
  const hook = { enabled: true, paths: settings.extraFiles };
  return {
    agents: {
      defaults: {
        ...limits(settings),
        skipBootstrap: settings.skipSetup,
        contextInjection: settings.injection,
        heartbeat: settings.heartbeatOff ? { every: '0m' } : undefined,
        ...defaults,
      },
      ...(Object.values(own).some(Boolean) && agents),
    },
    hooks: settings.extraFiles && { internal: { enabled: true, entries: { 'bootstrap-extra-files': hook } } },
  };
}

function wholeConfig(stage: Stage): Table {
  const { host, version, modelUrl, sparePort } = stage;
  const model = { id: 'mock', name: 'mock', input: ['text'], contextWindow: 10_000_000, maxTokens: 1_024 };
  const provider = { baseUrl: `${modelUrl}/v1`, apiKey: DUMMY_KEY, api: 'openai-completions', models: [model] };
  const off = hasAgentMap(version) ? { enabled: false } : undefined;
  return {
    ...bootConfig(stage, { workspace: host.workspace, model: { primary: 'mock/mock' }, userTimezone: 'UTC' }),
    models: { mode: 'replace', providers: { mock: provider }, catalogRefresh: off },
    gateway: {
      mode: 'local',
      bind: 'loopback',
      port: sparePort,
      auth: { mode: 'token', token: `${DUMMY_KEY}-token-for-one-turn` },
      controlUi: { enabled: false },
    },
    // No bundled plugin picks workspace files, and some releases take minutes to load them.
    plugins: { enabled: false },
    telemetry: off,
    update: { checkOnStart: false },
    discovery: { mdns: { mode: 'off' } },
    browser: { enabled: false },
    logging: { file: join(host.userHome, 'openclaw.log') },
  };
}

/**
 * The April releases load a hundred bundled plugins even with plugins off, which takes minutes. So they are pointed at
 * a folder that contains only the one module that they need to start.
 */
function fewPlugins({ version, host, packageFolder }: Stage): Pick<Start, 'env' | 'files'> {
  if (compareVersions(version, '2026.4') !== 0 || !host.stat(join(packageFolder, 'dist/extensions', SPEECH)))
    return { env: {}, files: {} };
  const folder = join(host.userHome, 'bundled-plugins');
  const real = JSON.stringify(join(packageFolder, 'dist/extensions', SPEECH));
  return {
    env: { OPENCLAW_BUNDLED_PLUGINS_DIR: folder },
    files: { [join(folder, SPEECH)]: `module.exports = require(${real});\n` },
  };
}

function start(stage: Stage): Start {
  const { host, version, session, settings } = stage;
  const state = join(host.userHome, '.openclaw');
  const sessionKey = `agent:main:${sure(KEYS[session])}`;
  const plugins = fewPlugins(stage);
  const env = { ...plugins.env, OPENCLAW_NO_AUTO_UPDATE: '1', OPENCLAW_DISABLE_BONJOUR: '1', OPENCLAW_NO_RESPAWN: '1' };
  const files = {
    ...plugins.files,
    [join(state, 'openclaw.json')]: asJson(wholeConfig(stage)),
    // Some releases run `npm install` as they start, and would retry for minutes.
    [join(host.userHome, '.npmrc')]: 'offline=true\nfetch-retries=0\n',
  };
  // The hook that adds extra files fires only under the gateway.
  if (settings.extraFiles) {
    const params = JSON.stringify({ sessionKey, message: PROBE, idempotencyKey: PROBE });
    const args = ['gateway', 'call', 'chat.send', '--params', params, '--timeout', '120000'];
    return { args: ['gateway', 'run'], client: { ready: 'internal hook handler', args }, env, files };
  }
  const turn = ['agent', '--local', '--message', PROBE];
  if (hasSessionKeyFlag(version)) return { args: [...turn, '--session-key', sessionKey], env, files };
  // A session dated in the future is never stale, and so keeps its key.
  const sessions = asJson({ [sessionKey]: { sessionId: SESSION_ID, updatedAt: 4e12 } });
  return {
    args: [...turn, '--session-id', SESSION_ID],
    env,
    files: { ...files, [join(state, 'agents/main/sessions/sessions.json')]: sessions },
  };
}

export const launch: Launch = {
  sessions: SESSIONS.filter((session) => session in KEYS),
  hiddenFolders: [],
  neverCopied: /\/(?:HOOK|SKILL|BOOT)\.md$/,
  configs: () => ({}),
  start,
  read: (request, { host, version }) => readRequest(request, host, version),
  recordedConfig: bootConfig,
};
