import { join, resolve } from '../../base/paths/machine-path.ts';
import { asArray, asRecord } from '../../base/unknown-values.ts';
import { createConfigCopier, readConfigTable, remapPaths, type KeptKeys } from '../common/verify/copy-config.ts';
import {
  DUMMY_KEY,
  PROBE_MESSAGE,
  SUBAGENT_MESSAGE,
  type Launch,
  type SourceMachine,
} from '../common/verify/launch.ts';
import { formatGeminiReply, formatJsonFile, getMessageTexts } from '../common/verify/model-api.ts';
import { getGeminiHome, getTrustFile } from './names.ts';

/** Unless a model is named, Gemini CLI first asks another model which one to use. */
const MODEL = 'gemini-2.5-pro';
const BLOCK = /^<loaded_context>\n[^]*\n<\/loaded_context>$/m;
const FILE = /--- Context from: ([^\n]+) ---\n([^]*?)\n--- End of Context from: \1 ---/g;

const DELEGATION = formatGeminiReply({
  name: 'invoke_agent',
  arguments: { agent_name: 'generalist', prompt: SUBAGENT_MESSAGE },
});

/** An extension keeps its context files, and loses its servers and hooks. */
function copyExtensions(original: SourceMachine): [string, string][] {
  const { host } = original;
  const copyConfig = createConfigCopier(host);
  const store = join(getGeminiHome(host), 'extensions');
  const enablement = join(store, 'extension-enablement.json');
  const remapOverride = (rule: unknown): string =>
    String(rule).replace(
      /^(!?)(\/[^*]+?)(?=\/?\*?$)/,
      (_, not: string, folder: string) => not + original.toCopyPath(folder),
    );
  const enablementKeys: KeptKeys = { overrides: (overrides) => asArray(overrides).map(remapOverride) };
  const extensionNames = Object.keys(readConfigTable(host, enablement) ?? {});
  return [
    ...copyConfig(enablement, Object.fromEntries(extensionNames.map((name) => [name, enablementKeys]))),
    ...host.list(store).flatMap((name) => {
      const record = join(store, name, '.gemini-extension-install.json');
      const { type, source } = readConfigTable(host, record) ?? {};
      const isLinked = type === 'link' && typeof source === 'string';
      const manifest = join(isLinked ? resolve(host.cwd, source) : join(store, name), 'gemini-extension.json');
      return [
        ...(isLinked ? copyConfig(record, { type: true, source: remapPaths(original) }) : []),
        ...copyConfig(manifest, { name: true, version: true, contextFileName: true }),
      ];
    }),
  ];
}

export const launch: Launch = {
  sessions: ['main', 'subagent'],
  hiddenFolders: ['.gemini'],
  neverCopied: /\/\.gemini\/.*\.json$|\/gemini-extension\.json$/,

  configs(original) {
    const { host } = original;
    const copyConfig = createConfigCopier(host);
    const settings: KeptKeys = {
      context: {
        fileName: true,
        importFormat: true,
        memoryBoundaryMarkers: true,
        includeDirectories: remapPaths(original),
      },
    };
    const { GEMINI_CLI_SYSTEM_DEFAULTS_PATH: defaults, GEMINI_CLI_SYSTEM_SETTINGS_PATH: system } = host.env;
    return Object.fromEntries([
      ...[defaults, system, '.gemini/settings.json'].flatMap((path) =>
        path ? copyConfig(resolve(host.cwd, path), settings) : [],
      ),
      ...copyConfig(join(getGeminiHome(host), 'settings.json'), settings, host.config),
      ...copyExtensions(original),
    ]);
  },

  start({ host, modelUrl, session }) {
    const settings = join(getGeminiHome(host), 'settings.json');
    return {
      delegation: session === 'subagent' ? DELEGATION : undefined,
      args: ['-m', MODEL, '--allowed-mcp-server-names', 'none', '-p', PROBE_MESSAGE],
      env: { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: DUMMY_KEY, GEMINI_CLI_NO_RELAUNCH: 'true' },
      files: {
        [settings]: formatJsonFile({
          ...readConfigTable(host, settings),
          security: { auth: { selectedType: 'gemini-api-key' } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
          hooksConfig: { enabled: false },
        }),
        // In an untrusted folder it sends no request at all.
        [getTrustFile(host)]: formatJsonFile({ [host.workspace]: 'TRUST_FOLDER' }),
      },
    };
  },

  read(request) {
    const { systemInstruction, contents } = asRecord(request);
    const texts = getMessageTexts([systemInstruction, contents].flat(), 'parts');
    const blocks = texts.flatMap((text) => BLOCK.exec(text)?.[0] ?? []);
    const files = blocks.flatMap((block) => [...block.matchAll(FILE)]);
    return { prompt: blocks.join('\n\n'), files: files.map(([, name = '', injected = '']) => ({ name, injected })) };
  },
};
