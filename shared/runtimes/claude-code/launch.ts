import { join } from '../../base/paths/machine-path.ts';
import { asRecord } from '../../base/unknown-values.ts';
import { createConfigCopier, keepThisProject, remapPaths, type KeptKeys } from '../common/verify/copy-config.ts';
import { DUMMY_KEY, PROBE_MESSAGE, SUBAGENT_MESSAGE, type Launch } from '../common/verify/launch.ts';
import { formatAnthropicReply, getMessageTexts } from '../common/verify/model-api.ts';
import { AGENTS_PLUGIN } from './config.ts';

const BLOCK_START = /^<system-reminder>\n[^\n]*\n\nContents of \//;
const BLOCK_END = /\n<\/system-reminder>\s*$/;
const HEADING = /\n\nContents of (\/[^\n]*?) \([^\n]*\):\n\n/g;

const SUBAGENT_CALL = { description: 'Verify', prompt: SUBAGENT_MESSAGE, subagent_type: 'general-purpose' };
const DELEGATION = formatAnthropicReply({ name: 'Agent', arguments: SUBAGENT_CALL }, 'toolu_1');

export const launch: Launch = {
  sessions: ['main', 'subagent'],
  wrapper: 'cli-wrapper.cjs',
  hiddenFolders: ['.claude', '.claude/rules/**', 'rules/**'],
  neverCopied: /\/\.(?:mcp|claude|config|credentials)\.json$|\/\.claude\/settings[^/]*\.json$/,

  configs(original) {
    const { host, detected, projectFolders } = original;
    const home = detected.roots?.['@home'] ?? join(host.userHome, '.claude');
    const settings: KeptKeys = {
      autoMemoryEnabled: true,
      autoMemoryDirectory: remapPaths(original),
      claudeMdExcludes: remapPaths(original),
      enabledPlugins: { [AGENTS_PLUGIN]: true },
      pluginConfigs: { [AGENTS_PLUGIN]: { options: { instructionFiles: true } } },
      env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: true, CLAUDE_CODE_DISABLE_CLAUDE_MDS: true, CLAUDE_CODE_SIMPLE: true },
    };
    const state: KeptKeys = { projects: keepThisProject(original, { hasClaudeMdExternalIncludesApproved: true }) };
    const copyConfig = createConfigCopier(host, JSON.parse);
    return Object.fromEntries([
      ...projectFolders.flatMap((folder) =>
        ['settings.json', 'settings.local.json'].flatMap((name) => copyConfig(join(folder, '.claude', name), settings)),
      ),
      ...copyConfig(join(home, 'settings.json'), settings, host.config),
      ...copyConfig(join(home, '.config.json'), state),
      ...copyConfig(join(host.env.CLAUDE_CONFIG_DIR ? home : host.userHome, '.claude.json'), state),
    ]);
  },

  start: ({ modelUrl, session }) => ({
    args: ['-p', PROBE_MESSAGE, '--strict-mcp-config', '--settings', JSON.stringify({ disableAllHooks: true })],
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
    },
    files: {},
    delegation: session === 'subagent' ? DELEGATION : undefined,
  }),

  read(request) {
    const blocks = getMessageTexts(asRecord(request).messages).filter((text) => BLOCK_START.test(text));
    const files = blocks.flatMap((block) => {
      const body = block.replace(BLOCK_END, '');
      const headings = [...body.matchAll(HEADING)];
      return headings.map(({ 0: heading, 1: name = '', index }, position) => ({
        name,
        injected: body.slice(index + heading.length, headings[position + 1]?.index),
      }));
    });
    return { prompt: blocks.join(''), files };
  },
};
