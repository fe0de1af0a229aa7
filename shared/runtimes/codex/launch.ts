import { parse, stringify } from 'smol-toml';
import { join } from '../../base/paths/machine-path.ts';
import { asRecord } from '../../base/unknown-values.ts';
import { createConfigCopier, keepThisProject, type KeptKeys } from '../common/verify/copy-config.ts';
import { DUMMY_KEY, PROBE_MESSAGE, SUBAGENT_MESSAGE, type Launch } from '../common/verify/launch.ts';
import { formatEventStream, getMessageTexts } from '../common/verify/model-api.ts';

const SUMMARY_BLOCK = /^=+ MEMORY_SUMMARY BEGINS =+\n([^]*)\n=+ MEMORY_SUMMARY ENDS =+$/m;
const BLOCK_START = '# AGENTS.md instructions';
const FEATURES_OFF = ['plugins', 'apps', 'hooks', 'daemon_auto_start', 'daemon_updates'];

const SUBAGENT_CALL = {
  type: 'function_call',
  call_id: 'call_1',
  namespace: 'collaboration',
  name: 'spawn_agent',
  arguments: JSON.stringify({ task_name: 'verify', message: SUBAGENT_MESSAGE, fork_turns: 'none' }),
};
const DELEGATION = formatEventStream([
  { type: 'response.output_item.done', item: SUBAGENT_CALL },
  { type: 'response.completed', response: { id: 'response_1' } },
]);

export const launch: Launch = {
  sessions: ['main', 'subagent'],
  hiddenFolders: ['.codex'],
  neverCopied: /\/\.codex\/[^/]*\.(?:toml|json)$/,

  configs(original) {
    const { host, detected, projectFolders } = original;
    const home = detected.roots?.['@home'] ?? join(host.userHome, '.codex');
    const shape: KeptKeys = {
      project_doc_max_bytes: true,
      project_doc_fallback_filenames: true,
      project_root_markers: true,
      features: { memories: true, memory_tool: true },
      memories: { use_memories: true, version: true },
      projects: keepThisProject(original, { trust_level: true }),
    };
    const copyConfig = createConfigCopier(host, parse, stringify);
    return Object.fromEntries([
      ...projectFolders.flatMap((folder) => copyConfig(join(folder, '.codex/config.toml'), shape)),
      ...copyConfig(join(home, 'config.toml'), shape, host.config),
    ]);
  },

  start({ modelUrl, session }) {
    const overrides = [
      'model_provider="mock"',
      `model_providers.mock={name="mock",base_url="${modelUrl}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
      'check_for_update_on_startup=false',
      'analytics.enabled=false',
      // Unlike --disable, a setting does not stop a release that lacks the feature.
      ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
    ];
    return {
      args: ['exec', '--skip-git-repo-check', ...overrides.flatMap((override) => ['-c', override]), PROBE_MESSAGE],
      env: { MOCK_KEY: DUMMY_KEY },
      files: {},
      delegation: session === 'subagent' ? DELEGATION : undefined,
    };
  },

  read(request) {
    const parts = getMessageTexts(asRecord(request).input).flatMap((text) => {
      if (text.startsWith(BLOCK_START)) return [{ name: 'AGENTS.md (joined)', injected: text, wrapped: text }];
      const [wrapped, injected = ''] = SUMMARY_BLOCK.exec(text) ?? [];
      return wrapped ? [{ name: '<home>/.codex/memories/memory_summary.md', injected, wrapped }] : [];
    });
    return {
      prompt: parts.map(({ wrapped }) => wrapped).join('\n\n'),
      files: parts.map(({ name, injected }) => ({ name, injected })),
    };
  },
};
