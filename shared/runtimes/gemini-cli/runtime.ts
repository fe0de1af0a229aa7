import { defineCodingRuntime } from '../common/coding/profile.ts';
import { detectGeminiCliConfig } from './detect.ts';
import { explainNotLoaded, loadGeminiCli } from './load.ts';
import { DEFAULT_FILE_NAME, MEMORY_INDEX, TITLE } from './names.ts';
import { getGeminiMemoryFolder, getGeminiProjectSlug } from './project-name.ts';
import { geminiCliSettings } from './settings.ts';

export const geminiCli = defineCodingRuntime({
  name: 'gemini-cli',
  title: TITLE,
  versions: ['0.72.0'],
  program: 'gemini',
  packageName: '@google/gemini-cli',
  variables: [
    'GEMINI_CLI_HOME',
    'GEMINI_CLI_SYSTEM_DEFAULTS_PATH',
    'GEMINI_CLI_SYSTEM_SETTINGS_PATH',
    'GEMINI_CLI_TRUSTED_FOLDERS_PATH',
    'GEMINI_CLI_TRUST_WORKSPACE',
    'GEMINI_RESTRICTED_MODE',
  ],
  markerFiles: [DEFAULT_FILE_NAME, '.gemini'],
  settings: { geminiCli: geminiCliSettings.optional() },
  unit: 'characters',
  sessions: ['main', 'subagent', 'after-compaction'],
  homeFolder: '.gemini',
  getDefaultMemoryFolder: (home, workspace) => getGeminiMemoryFolder(home, getGeminiProjectSlug(workspace)),
  blockFile: `@home/${DEFAULT_FILE_NAME}`,
  bootFiles: [`@home/${DEFAULT_FILE_NAME}`, `@memory/${MEMORY_INDEX}`],
  compaction: 'After a compaction, these files are sent again in full, before the summary.',
  configName: '~/.gemini/settings.json',
  detectConfig: detectGeminiCliConfig,
  load: loadGeminiCli,
  explainNotLoaded,
});
