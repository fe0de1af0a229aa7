import { codingRuntime } from '../common/coding/profile.ts';
import { loadGeminiCli, whyNot } from './load.ts';
import { MEMORY_INDEX, TITLE, USUAL_NAME } from './names.ts';
import { memoryFolder, slugOf } from './project-name.ts';
import { geminiCliSettings } from './settings.ts';
import { surveyGeminiCli } from './survey.ts';

export const geminiCli = codingRuntime({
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
  telltales: [USUAL_NAME, '.gemini'],
  settings: { geminiCli: geminiCliSettings.optional() },
  unit: 'characters',
  sessions: ['main', 'subagent', 'after-compaction'],
  homeFolder: '.gemini',
  usualMemory: (home, workspace) => memoryFolder(home, slugOf(workspace)),
  blockFile: `@home/${USUAL_NAME}`,
  bootFiles: [`@home/${USUAL_NAME}`, `@memory/${MEMORY_INDEX}`],
  compaction: 'A compaction takes nothing from these files: they are sent again, ahead of the summary.',
  configName: '~/.gemini/settings.json',
  detectConfig: surveyGeminiCli,
  load: loadGeminiCli,
  whyNot,
});
