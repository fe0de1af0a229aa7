import { assertDefined } from '../../base/errors.ts';
import { pickByKey } from '../../base/paths/files.ts';
import { SESSION_KINDS } from '../../base/sessions.ts';
import {
  createUnsentFile,
  type Boot,
  type BootFile,
  type LimitKind,
  type LimitSetting,
  type Profile,
} from '../common/boot/boot.ts';
import { listOpenClawAssumptions } from './assumptions.ts';
import { getLimit, loadWithinBudget, toCountedText } from './budget.ts';
import { formatCompactionRefresh } from './compaction.ts';
import { CONFIG_NAME, detectOpenClawConfig } from './detect.ts';
import { formatProjectContext, sortForPrompt, withLastTrimmed } from './prompt.ts';
import {
  getOpenClawRelease,
  getRecordedRelease,
  hasMemoryGuard,
  RECORDED_RELEASES,
  type OpenClawRelease,
} from './releases.ts';
import {
  explainLeftOutOfSession,
  explainNeverLoaded,
  isExtraFile,
  listBootPaths,
  type OpenClawBoot,
} from './selection.ts';
import { migrateWorkspace } from './upgrade.ts';

const DROPPED_REASON = 'OpenClaw’s guard has dropped it, because it does not trust its last writer';

/** BOOTSTRAP.md is removed after the budget is spent, so it uses budget even if it is not shown. */
function hideSetupFile(file: BootFile, { release: { setupFileMode }, session }: OpenClawBoot): BootFile {
  if (file.name !== 'BOOTSTRAP.md' || file.injected === null || setupFileMode === 'plain') return file;
  if (setupFileMode === 'until-done' && file.status !== 'missing' && session !== 'heartbeat') return file;
  const status = file.status === 'missing' ? 'missing' : 'not-loaded';
  const reason = `Not in the prompt, but counted against the budget${setupFileMode === 'hidden' ? '' : ' until first-run setup is done'}`;
  const { name, sourceSize, budgetUsed, spentBefore } = file;
  return { ...createUnsentFile(name, status, reason, sourceSize), budgetUsed, spentBefore };
}

/** The approved copies that Steward's plugin sends in place of dropped files. Each is cut as if OpenClaw had loaded it. */
function formatSuppliedFiles(source: OpenClawBoot, sessionPaths: readonly string[]): string | undefined {
  const copies = pickByKey(
    source.supplied ?? {},
    (path) => sessionPaths.includes(path) && Boolean(source.dropped?.includes(path)),
  );
  if (Object.keys(copies).length === 0) return undefined;
  const sections = loadWithinBudget(sessionPaths, { ...source, files: { ...source.files, ...copies } }).flatMap(
    ({ name, injected }) =>
      name in copies && injected !== null ? `## ${name}, as your steward approved it\n${injected}` : [],
  );
  return sections.length > 0 ? sections.join('\n') : undefined;
}

function bootOpenClaw(source: OpenClawBoot): Boot {
  const { version, release, session } = source;
  const paths = listBootPaths(source);
  const explainNotLoaded = (path: string): string | undefined =>
    paths.includes(path)
      ? (explainLeftOutOfSession(path, source) ?? (source.dropped?.includes(path) ? DROPPED_REASON : undefined))
      : explainNeverLoaded(path, source);

  const attemptedPaths = paths.filter((path) => !explainNotLoaded(path));
  const results = loadWithinBudget(attemptedPaths, source).map((file) => hideSetupFile(file, source));
  const loaded = results.filter((file) => file.injected !== null);
  const sent = withLastTrimmed(sortForPrompt(loaded, release), release);
  const others = [...new Set([...paths, ...Object.keys(source.files).toSorted()])].flatMap((path) => {
    const reason = path in source.files ? explainNotLoaded(path) : undefined;
    if (!reason) return [];
    const { length } = toCountedText(source.files[path]);
    if (reason !== DROPPED_REASON) return [createUnsentFile(path, 'not-loaded', reason, length)];
    const supplyNote = source.supplied?.[path] ? '. Steward’s plugin supplies the approved copy' : '';
    return [createUnsentFile(path, 'dropped', reason + supplyNote, length)];
  });
  const files = [...sent, ...results.filter((file) => file.injected === null), ...others];

  const refresh = session === 'after-compaction' ? formatCompactionRefresh(source) : undefined;
  const sessionPaths = paths.filter((path) => !explainLeftOutOfSession(path, source));
  const supplied = formatSuppliedFiles(source, sessionPaths);
  return {
    runtime: 'openclaw',
    version,
    session,
    assumptions: listOpenClawAssumptions(source, files),
    prompt:
      formatProjectContext(sent, release, source.at) +
      [supplied, refresh].map((text) => (text ? `\n${text}\n` : '')).join(''),
    files,
    refresh,
    supplied,
    budget: {
      spent: results.reduce((sum, file) => sum + file.budgetUsed, 0),
      total: getLimit(release, source.settings, 'totalLimit'),
    },
  };
}

const createLimitSetting = (release: OpenClawRelease, kind: LimitKind, key: string): LimitSetting => ({
  getValue: (settings) => getLimit(release, settings, kind),
  formatConfigLine(value, settings) {
    const isOwn = release.hasAgentLimits && settings.own?.[kind] !== undefined;
    return `"${key}": ${value}, // in ${isOwn ? 'this agent’s own entry under "agents"' : 'agents.defaults'}`;
  },
});

export function createOpenClawProfile(version: string = assertDefined(RECORDED_RELEASES.at(-1)).version): Profile {
  const release = getOpenClawRelease(version);
  return {
    runtime: 'openclaw',
    title: 'OpenClaw',
    version,
    evidence: version === getRecordedRelease(version).version ? 'recorded' : 'nearest',
    unit: 'characters',
    sessions: SESSION_KINDS,
    blockFile: 'AGENTS.md',
    bootFiles: release.files,
    guarded: hasMemoryGuard(version) ? ['MEMORY.md', 'USER.md'] : [],
    syncs: [],
    compaction: 'The boot files are loaded again on every turn, so a compaction does not affect them.',
    configName: CONFIG_NAME,
    limits: {
      fileLimit: createLimitSetting(release, 'fileLimit', 'bootstrapMaxChars'),
      totalLimit: createLimitSetting(release, 'totalLimit', 'bootstrapTotalMaxChars'),
    },
    mayLoad: (path, settings) => !path.includes('/') || isExtraFile(path, settings),
    blockFileLimit: (settings) => getLimit(release, settings, 'fileLimit'),
    detectConfig: detectOpenClawConfig,
    boot: (source, session) => bootOpenClaw({ ...source, version, release, session }),
    upgrade: (files, from, unread) => migrateWorkspace(files, from, version, unread),
  };
}
