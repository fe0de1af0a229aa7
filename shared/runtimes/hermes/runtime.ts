import { defineCodingRuntime } from '../common/coding/profile.ts';
import { getContextFileLimit } from './cut.ts';
import { detectHermesConfig, getHermesMemoryFolder } from './detect.ts';
import { explainNotLoaded, loadHermes, SOUL_FILE } from './load.ts';
import { MEMORY_STORES } from './memory.ts';
import { HERMES_NAMES } from './project.ts';
import { hermesSettings } from './settings.ts';

export const hermes = defineCodingRuntime({
  name: 'hermes',
  title: 'Hermes',
  versions: [],
  program: 'hermes',
  variables: ['HERMES_HOME'],
  markerFiles: HERMES_NAMES,
  workspacesFolder: '.hermes',
  settings: { hermes: hermesSettings.optional() },
  unit: 'code points',
  sessions: ['main'],
  homeFolder: '.hermes',
  getDefaultMemoryFolder: getHermesMemoryFolder,
  blockFile: `@home/${SOUL_FILE}`,
  bootFiles: [`@home/${SOUL_FILE}`, ...MEMORY_STORES.map(({ name }) => `@memory/${name}`)],
  blockFileLimit: getContextFileLimit,
  compaction: 'These files are part of the system prompt, so a compaction should keep them. This has not been tested.',
  configName: '~/.hermes/config.yaml',
  limits: {
    fileLimit: { getValue: getContextFileLimit, formatConfigLine: (value) => `context_file_max_chars: ${value}` },
  },
  detectConfig: detectHermesConfig,
  load: loadHermes,
  explainNotLoaded,
});
