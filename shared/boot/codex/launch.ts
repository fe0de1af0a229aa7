import { join } from 'pathe';
import { parse, stringify } from 'smol-toml';
import { keepOnly, messageTexts, parsedAt, tableOf, type Shape } from '../../verify/data.ts';
import { DUMMY_KEY, PROBE, type Launch, type Origin, type Texts } from '../../verify/launch.ts';
import { upFrom } from '../coding/place.ts';

const SUMMARY = /^=+ MEMORY_SUMMARY BEGINS =+\n([^]*)\n=+ MEMORY_SUMMARY ENDS =+$/m;
const BLOCK_START = '# AGENTS.md instructions';
const FEATURES_OFF = ['plugins', 'apps', 'hooks', 'daemon_auto_start', 'daemon_updates'];

function configs({ host, survey, moved }: Origin): Texts {
  const home = survey.roots?.['@home'] ?? join(host.userHome, '.codex');
  const shape: Shape = {
    project_doc_max_bytes: true,
    project_doc_fallback_filenames: true,
    project_root_markers: true,
    features: { memories: true, memory_tool: true },
    memories: { use_memories: true, version: true },
    projects: (projects) =>
      Object.fromEntries(
        Object.entries(tableOf(projects))
          .filter(([folder]) => upFrom(host.cwd).includes(folder))
          .map(([folder, project]) => [moved(folder), keepOnly(project, { trust_level: true })]),
      ),
  };
  const kept = (path: string, from = path): [string, string][] => {
    const config = parsedAt(host, from, parse);
    return config ? [[path, stringify(keepOnly(config, shape))]] : [];
  };
  return Object.fromEntries([
    ...upFrom(host.cwd).flatMap((folder) => kept(join(folder, '.codex/config.toml'))),
    ...kept(join(home, 'config.toml'), host.config),
  ]);
}

export const codexLaunch: Launch = {
  sessions: ['main'],
  hiddenFolders: ['.codex'],
  neverCopied: /\/\.codex\/[^/]*\.(?:toml|json)$/,
  configs,

  start({ modelUrl }) {
    const overrides = [
      'model_provider="mock"',
      `model_providers.mock={name="mock",base_url="${modelUrl}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
      'check_for_update_on_startup=false',
      'analytics.enabled=false',
      // Unlike --disable, this lets a release that lacks the feature start.
      ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
    ];
    return {
      args: ['exec', '--skip-git-repo-check', ...overrides.flatMap((override) => ['-c', override]), PROBE],
      env: { MOCK_KEY: DUMMY_KEY },
      files: {},
    };
  },

  read(request) {
    const parts = messageTexts(tableOf(request).input).flatMap((text) => {
      if (text.startsWith(BLOCK_START)) return [{ name: 'AGENTS.md (joined)', injected: text, wrapped: text }];
      const [wrapped, injected = ''] = SUMMARY.exec(text) ?? [];
      return wrapped ? [{ name: '<home>/.codex/memories/memory_summary.md', injected, wrapped }] : [];
    });
    return {
      prompt: parts.map(({ wrapped }) => wrapped).join('\n\n'),
      files: parts.map(({ name, injected }) => ({ name, injected })),
    };
  },
};
