import { assertDefined } from '../../base/errors.ts';
import { join } from '../../base/paths/machine-path.ts';
import { SESSION_KINDS, type SessionKind } from '../../base/sessions.ts';
import { type UnknownRecord } from '../../base/unknown-values.ts';
import {
  DUMMY_KEY,
  PROBE_MESSAGE,
  type Launch,
  type LaunchContext,
  type StartCommand,
} from '../common/verify/launch.ts';
import { formatJsonFile } from '../common/verify/model-api.ts';
import { compareVersions } from '../common/verify/versions.ts';
import { parseOpenClawRequest } from './request.ts';

const SPEECH_MODULE = 'speech-core/runtime-api.js';
const SESSION_ID = '11111111-1111-4111-8111-111111111111';
/** OpenClaw derives a session's kind from its key. */
const SESSION_KEYS: Partial<Record<SessionKind, string>> = {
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

/** Built from the boot settings instead of copied, because the user's config contains credentials and chat channels. */
function createBootConfig({ settings, version }: LaunchContext, defaults: UnknownRecord = {}): UnknownRecord {
  const limits = ({ fileLimit, totalLimit }: typeof settings.own = {}): UnknownRecord => ({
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

function createFullConfig(context: LaunchContext): UnknownRecord {
  const { host, version, modelUrl, sparePort } = context;
  const model = { id: 'mock', name: 'mock', input: ['text'], contextWindow: 10_000_000, maxTokens: 1_024 };
  const provider = { baseUrl: `${modelUrl}/v1`, apiKey: DUMMY_KEY, api: 'openai-completions', models: [model] };
  const off = hasAgentMap(version) ? { enabled: false } : undefined;
  return {
    ...createBootConfig(context, { workspace: host.workspace, model: { primary: 'mock/mock' }, userTimezone: 'UTC' }),
    models: { mode: 'replace', providers: { mock: provider }, catalogRefresh: off },
    gateway: {
      mode: 'local',
      bind: 'loopback',
      port: sparePort,
      auth: { mode: 'token', token: `${DUMMY_KEY}-token-for-one-turn` },
      controlUi: { enabled: false },
    },
    // No bundled plugin affects which workspace files load, and some releases take minutes to load the plugins.
    plugins: { enabled: false },
    telemetry: off,
    update: { checkOnStart: false },
    discovery: { mdns: { mode: 'off' } },
    browser: { enabled: false },
    logging: { file: join(host.userHome, 'openclaw.log') },
  };
}

/**
 * The 2026.4 releases load a hundred bundled plugins even with plugins off, which takes minutes. So these releases get
 * a plugin folder that contains only the one module that they need to start.
 */
function limitBundledPlugins({ version, host, packageFolder }: LaunchContext): Pick<StartCommand, 'env' | 'files'> {
  if (compareVersions(version, '2026.4') !== 0 || !host.stat(join(packageFolder, 'dist/extensions', SPEECH_MODULE)))
    return { env: {}, files: {} };
  const folder = join(host.userHome, 'bundled-plugins');
  const real = JSON.stringify(join(packageFolder, 'dist/extensions', SPEECH_MODULE));
  return {
    env: { OPENCLAW_BUNDLED_PLUGINS_DIR: folder },
    files: { [join(folder, SPEECH_MODULE)]: `module.exports = require(${real});\n` },
  };
}

function createStartCommand(context: LaunchContext): StartCommand {
  const { host, version, session, settings } = context;
  const state = join(host.userHome, '.openclaw');
  const sessionKey = `agent:main:${assertDefined(SESSION_KEYS[session])}`;
  const plugins = limitBundledPlugins(context);
  const env = { ...plugins.env, OPENCLAW_NO_AUTO_UPDATE: '1', OPENCLAW_DISABLE_BONJOUR: '1', OPENCLAW_NO_RESPAWN: '1' };
  const files = {
    ...plugins.files,
    [join(state, 'openclaw.json')]: formatJsonFile(createFullConfig(context)),
    // Some releases run `npm install` as they start, and would retry for minutes.
    [join(host.userHome, '.npmrc')]: 'offline=true\nfetch-retries=0\n',
  };
  // The hook that adds extra files fires only under the gateway.
  if (settings.extraFiles) {
    const params = JSON.stringify({ sessionKey, message: PROBE_MESSAGE, idempotencyKey: PROBE_MESSAGE });
    const args = ['gateway', 'call', 'chat.send', '--params', params, '--timeout', '120000'];
    return { args: ['gateway', 'run'], client: { ready: 'internal hook handler', args }, env, files };
  }
  const turn = ['agent', '--local', '--message', PROBE_MESSAGE];
  if (hasSessionKeyFlag(version)) return { args: [...turn, '--session-key', sessionKey], env, files };
  // OpenClaw never expires a session that is dated in the future, so the session keeps this key.
  const sessions = formatJsonFile({ [sessionKey]: { sessionId: SESSION_ID, updatedAt: 4e12 } });
  return {
    args: [...turn, '--session-id', SESSION_ID],
    env,
    files: { ...files, [join(state, 'agents/main/sessions/sessions.json')]: sessions },
  };
}

export const launch: Launch = {
  sessions: SESSION_KINDS.filter((session) => session in SESSION_KEYS),
  hiddenFolders: [],
  neverCopied: /\/(?:HOOK|SKILL|BOOT)\.md$/,
  configs: () => ({}),
  start: createStartCommand,
  read: (request, { host, version }) => parseOpenClawRequest(request, host, version),
  recordedConfig: createBootConfig,
};
