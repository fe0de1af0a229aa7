import { join, resolve } from '../../base/paths/machine-path.ts';
import { listOf, tableOf } from '../../base/table.ts';
import { carrier, movedPaths, parsedAt, type Shape } from '../common/verify/carry.ts';
import { asJson, geminiReply, messageTexts } from '../common/verify/data.ts';
import { DUMMY_KEY, ERRAND, PROBE, type Launch, type Origin, type Texts } from '../common/verify/launch.ts';
import { homeOf, trustFileOf } from './names.ts';

/** Unless a model is named, Gemini CLI first asks another model which one to use. */
const MODEL = 'gemini-2.5-pro';
const BLOCK = /^<loaded_context>\n[^]*\n<\/loaded_context>$/m;
const FILE = /--- Context from: ([^\n]+) ---\n([^]*?)\n--- End of Context from: \1 ---/g;

const DELEGATION = geminiReply({ name: 'invoke_agent', arguments: { agent_name: 'generalist', prompt: ERRAND } });

/** An extension keeps its context files, and loses its servers and hooks. */
function extensions(origin: Origin): [string, string][] {
  const { host } = origin;
  const kept = carrier(host);
  const store = join(homeOf(host), 'extensions');
  const enablement = join(store, 'extension-enablement.json');
  const movedRule = (rule: unknown): string =>
    String(rule).replace(/^(!?)(\/[^*]+?)(?=\/?\*?$)/, (_, not: string, folder: string) => not + origin.moved(folder));
  const rules: Shape = { overrides: (overrides) => listOf(overrides).map(movedRule) };
  const enabled = Object.keys(parsedAt(host, enablement) ?? {});
  return [
    ...kept(enablement, Object.fromEntries(enabled.map((name) => [name, rules]))),
    ...host.list(store).flatMap((name) => {
      const record = join(store, name, '.gemini-extension-install.json');
      const { type, source } = parsedAt(host, record) ?? {};
      const isLinked = type === 'link' && typeof source === 'string';
      const manifest = join(isLinked ? resolve(host.cwd, source) : join(store, name), 'gemini-extension.json');
      return [
        ...(isLinked ? kept(record, { type: true, source: movedPaths(origin) }) : []),
        ...kept(manifest, { name: true, version: true, contextFileName: true }),
      ];
    }),
  ];
}

function configs(origin: Origin): Texts {
  const { host } = origin;
  const kept = carrier(host);
  const settings: Shape = {
    context: {
      fileName: true,
      importFormat: true,
      memoryBoundaryMarkers: true,
      includeDirectories: movedPaths(origin),
    },
  };
  const { GEMINI_CLI_SYSTEM_DEFAULTS_PATH: defaults, GEMINI_CLI_SYSTEM_SETTINGS_PATH: system } = host.env;
  return Object.fromEntries([
    ...[defaults, system, '.gemini/settings.json'].flatMap((path) =>
      path ? kept(resolve(host.cwd, path), settings) : [],
    ),
    ...kept(join(homeOf(host), 'settings.json'), settings, host.config),
    ...extensions(origin),
  ]);
}

export const launch: Launch = {
  sessions: ['main', 'subagent'],
  hiddenFolders: ['.gemini'],
  neverCopied: /\/\.gemini\/.*\.json$|\/gemini-extension\.json$/,
  configs,

  start({ host, modelUrl, session }) {
    const settings = join(homeOf(host), 'settings.json');
    return {
      delegation: session === 'subagent' ? DELEGATION : undefined,
      args: ['-m', MODEL, '--allowed-mcp-server-names', 'none', '-p', PROBE],
      env: { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: DUMMY_KEY, GEMINI_CLI_NO_RELAUNCH: 'true' },
      files: {
        [settings]: asJson({
          ...parsedAt(host, settings),
          security: { auth: { selectedType: 'gemini-api-key' } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
          hooksConfig: { enabled: false },
        }),
        // In an untrusted folder it sends no request at all.
        [trustFileOf(host)]: asJson({ [host.workspace]: 'TRUST_FOLDER' }),
      },
    };
  },

  read(request) {
    const { systemInstruction, contents } = tableOf(request);
    const texts = messageTexts([systemInstruction, contents].flat(), 'parts');
    const blocks = texts.flatMap((text) => BLOCK.exec(text)?.[0] ?? []);
    return {
      prompt: blocks.join('\n\n'),
      files: blocks.flatMap((block) =>
        [...block.matchAll(FILE)].map(([, name = '', injected = '']) => ({ name, injected })),
      ),
    };
  },
};
