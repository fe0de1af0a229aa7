import { join } from 'pathe';
import { asJson, keepOnly, messageTexts, parsedAt, tableOf, type Shape } from '../../verify/data.ts';
import { DUMMY_KEY, PROBE, type Launch, type Origin, type Texts } from '../../verify/launch.ts';
import type { Host } from '../host.ts';

/** Left to choose, it first asks another model which one to use. */
const MODEL = 'gemini-2.5-pro';
const BLOCK = /^<loaded_context>\n[^]*\n<\/loaded_context>$/m;
const FILE = /--- Context from: ([^\n]+) ---\n([^]*?)\n--- End of Context from: \1 ---/g;

const SETTINGS: Shape = { context: { fileName: true, importFormat: true, memoryBoundaryMarkers: true } };
/** An extension keeps its context files, and loses its servers and hooks. */
const EXTENSION: Shape = { name: true, version: true, contextFileName: true };

const homeOf = ({ env, userHome }: Host): string => join(env.GEMINI_CLI_HOME ?? userHome, '.gemini');

function configs({ host }: Origin): Texts {
  const kept = (path: string, shape: Shape, from = path): [string, string][] => {
    const config = parsedAt(host, from);
    return config ? [[path, asJson(keepOnly(config, shape))]] : [];
  };
  const extensions = join(homeOf(host), 'extensions');
  return Object.fromEntries([
    ...kept(join(host.cwd, '.gemini/settings.json'), SETTINGS),
    ...kept(join(homeOf(host), 'settings.json'), SETTINGS, host.config),
    ...host.list(extensions).flatMap((name) => kept(join(extensions, name, 'gemini-extension.json'), EXTENSION)),
  ]);
}

export const geminiCliLaunch: Launch = {
  sessions: ['main'],
  hiddenFolders: ['.gemini'],
  neverCopied: /\/\.gemini\/.*\.json$/,
  configs,

  start({ host, modelUrl }) {
    const settings = join(homeOf(host), 'settings.json');
    return {
      args: ['-m', MODEL, '-p', PROBE],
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
        // In a folder that is not trusted it sends nothing at all.
        [join(homeOf(host), 'trustedFolders.json')]: asJson({ [host.workspace]: 'TRUST_FOLDER' }),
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
