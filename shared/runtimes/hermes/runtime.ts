import { codingRuntime } from '../common/coding/profile.ts';
import { capOf } from './cut.ts';
import { loadHermes, SOUL, whyNot } from './load.ts';
import { STORES } from './memory.ts';
import { OWN_NAMES } from './project.ts';
import { hermesSettings } from './settings.ts';
import { memoryFolder, surveyHermes } from './survey.ts';

export const hermes = codingRuntime({
  name: 'hermes',
  title: 'Hermes',
  versions: [],
  program: 'hermes',
  variables: ['HERMES_HOME'],
  telltales: OWN_NAMES,
  workspacesFolder: '.hermes',
  settings: { hermes: hermesSettings.optional() },
  unit: 'code points',
  sessions: ['main'],
  homeFolder: '.hermes',
  usualMemory: memoryFolder,
  blockFile: `@home/${SOUL}`,
  bootFiles: [`@home/${SOUL}`, ...STORES.map(({ name }) => `@memory/${name}`)],
  blockFileLimit: capOf,
  compaction: 'These files are part of the system prompt, so a compaction should leave them; this was not observed.',
  configName: '~/.hermes/config.yaml',
  limits: { fileLimit: { valueIn: capOf, line: (value) => `context_file_max_chars: ${value}` } },
  detectConfig: surveyHermes,
  load: loadHermes,
  whyNot,
});
