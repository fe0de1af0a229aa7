import { join } from 'pathe';
import { asJson, keepOnly, listOf, messageTexts, parsedAt, tableOf, type Shape } from '../../verify/data.ts';
import { DUMMY_KEY, PROBE, type Launch, type Origin, type SentFile, type Texts } from '../../verify/launch.ts';
import { upFrom } from '../coding/place.ts';

const AGENTS_PLUGIN = 'cc-plugin-agents-md@builtin';
const BLOCK_START = /^<system-reminder>\n[^\n]*\n\nContents of \//;
const BLOCK_END = /\n<\/system-reminder>\s*$/;
const HEADING = /\n\nContents of (\/[^\n]*?) \([^\n]*\):\n\n/g;

function configs({ host, survey, moved }: Origin): Texts {
  const home = survey.roots?.['@home'] ?? join(host.userHome, '.claude');
  const movedPath = (value: unknown): unknown =>
    typeof value === 'string' && /^\/[^*]/.test(value) ? moved(value) : value;
  const settings: Shape = {
    autoMemoryEnabled: true,
    autoMemoryDirectory: movedPath,
    claudeMdExcludes: (globs) => listOf(globs).map(movedPath),
    pluginConfigs: { [AGENTS_PLUGIN]: { options: { instructionFiles: true } } },
    env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: true },
  };
  const approvals: Shape = {
    projects: (projects) =>
      Object.fromEntries(
        Object.entries(tableOf(projects))
          .filter(([folder]) => upFrom(host.cwd).includes(folder))
          .map(([folder, project]) => [
            moved(folder),
            keepOnly(project, { hasClaudeMdExternalIncludesApproved: true }),
          ]),
      ),
  };
  const kept = (path: string, shape: Shape, from = path): [string, string][] => {
    const config = parsedAt(host, from, JSON.parse);
    return config ? [[path, asJson(keepOnly(config, shape))]] : [];
  };
  return Object.fromEntries([
    ...upFrom(host.cwd).flatMap((folder) =>
      ['settings.json', 'settings.local.json'].flatMap((name) => kept(join(folder, '.claude', name), settings)),
    ),
    ...kept(join(home, 'settings.json'), settings, host.config),
    ...kept(join(host.env.CLAUDE_CONFIG_DIR ?? host.userHome, '.claude.json'), approvals),
  ]);
}

function filesIn(block: string): SentFile[] {
  const body = block.replace(BLOCK_END, '');
  const headings = [...body.matchAll(HEADING)];
  return headings.map(({ 0: heading, 1: name = '', index }, turn) => ({
    name,
    injected: body.slice(index + heading.length, headings[turn + 1]?.index),
  }));
}

export const claudeCodeLaunch: Launch = {
  sessions: ['main'],
  wrapper: 'cli-wrapper.cjs',
  hiddenFolders: ['.claude', '.claude/rules/**', 'rules/**'],
  neverCopied: /\/\.(?:mcp|claude|credentials)\.json$|\/\.claude\/settings[^/]*\.json$/,
  configs,

  start: ({ modelUrl }) => ({
    args: ['-p', PROBE, '--strict-mcp-config', '--settings', JSON.stringify({ disableAllHooks: true })],
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
    },
    files: {},
  }),

  read(request) {
    const blocks = messageTexts(tableOf(request).messages).filter((text) => BLOCK_START.test(text));
    return { prompt: blocks.join(''), files: blocks.flatMap(filesIn) };
  },
};
