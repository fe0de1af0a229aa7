import { sure } from '../../base/errors.ts';
import { pickFiles } from '../../base/paths/paths.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import { SESSIONS, type Session } from '../../base/sessions.ts';
import { unsent, type Boot, type BootFile, type BootSource, type LimitKind, type LimitSetting, type Profile } from '../common/boot/boot.ts';
import { assumptionsFor } from './assumptions.ts';
import { countedText, limitsOf, spendBudget } from './budget.ts';
import { compactionRefresh } from './compaction.ts';
import { inPromptOrder, projectContext, withLastTrimmed } from './prompt.ts';
import { guardsMemory, nearestRecorded, nearestRelease, RELEASES, type Release } from './releases.ts';
import { bootPaths, isExtraFile, leftOutBecause, neverLoadedBecause } from './selection.ts';
import { CONFIG_NAME, surveyOpenClaw } from './survey.ts';
import { upgrade } from './upgrade.ts';

const DROPPED = 'OpenClaw’s guard has dropped it, since it does not trust who wrote it';

/** BOOTSTRAP.md is removed after the budget is spent, so it uses budget even if it is not shown. */
function hideSetupFile(file: BootFile, { setupFile }: Release, session: Session): BootFile {
  if (file.name !== 'BOOTSTRAP.md' || file.injected === null || setupFile === 'plain') return file;
  if (setupFile === 'until-done' && file.status !== 'missing' && session !== 'heartbeat') return file;
  const status = file.status === 'missing' ? 'missing' : 'not-loaded';
  const reason = `Not shown, yet charged to the budget${setupFile === 'hidden' ? '' : ' until first-run setup is done'}`;
  return { ...unsent(file.name, status, reason, file.written), charged: file.charged, spentBefore: file.spentBefore };
}

/** Each approved copy is cut as OpenClaw would cut it if it loaded all the files. */
function suppliedText(release: Release, source: BootSource, wanted: readonly string[]): string | undefined {
  const copies = pickFiles(
    source.supplied ?? {},
    (path) => wanted.includes(path) && Boolean(source.dropped?.includes(path)),
  );
  if (Object.keys(copies).length === 0) return undefined;
  const sections = spendBudget(wanted, release, { ...source, files: { ...source.files, ...copies } }).flatMap(
    ({ name, injected }) =>
      name in copies && injected !== null ? `## ${name}, as your steward approved it\n${injected}` : [],
  );
  return sections.length > 0 ? sections.join('\n') : undefined;
}

function boot(version: string, release: Release, source: BootSource, session: Session): Boot {
  const paths = bootPaths(release, source);
  const reasonFor = (path: string): string | undefined =>
    paths.includes(path)
      ? (leftOutBecause(path, release, source, session) ?? (source.dropped?.includes(path) ? DROPPED : undefined))
      : neverLoadedBecause(path, release, source.settings);

  const tried = paths.filter((path) => !reasonFor(path));
  const turns = spendBudget(tried, release, source).map((file) => hideSetupFile(file, release, session));
  const loaded = turns.filter((file) => file.injected !== null);
  const sent = withLastTrimmed(inPromptOrder(loaded, release), release);
  const others = [...new Set([...paths, ...Object.keys(source.files).toSorted()])].flatMap((path) => {
    const reason = path in source.files ? reasonFor(path) : undefined;
    if (!reason) return [];
    const { length } = countedText(source.files[path]);
    if (reason !== DROPPED) return [unsent(path, 'not-loaded', reason, length)];
    const supply = source.supplied?.[path] ? '. Steward’s plugin supplies the approved copy' : '';
    return [unsent(path, 'dropped', reason + supply, length)];
  });
  const files = [...sent, ...turns.filter((file) => file.injected === null), ...others];

  const refresh =
    session === 'after-compaction'
      ? compactionRefresh(asDecoded(source.files['AGENTS.md'] ?? ''), release, source.settings, source.today)
      : undefined;
  const supplied = suppliedText(
    release,
    source,
    paths.filter((path) => !leftOutBecause(path, release, source, session)),
  );
  return {
    runtime: 'openclaw',
    version,
    session,
    assumptions: assumptionsFor(version, release, source, session, files),
    prompt:
      projectContext(sent, release, source.at) +
      [supplied, refresh].map((text) => (text ? `\n${text}\n` : '')).join(''),
    files,
    refresh,
    supplied,
    budget: {
      spent: turns.reduce((sum, file) => sum + file.charged, 0),
      total: limitsOf(release, source.settings).total,
    },
  };
}

function limitSettings(release: Release): Profile['limits'] {
  const setting = (kind: LimitKind, key: string, which: 'file' | 'total'): LimitSetting => ({
    valueIn: (settings) => limitsOf(release, settings)[which],
    line(value, settings) {
      const isOwn = release.perAgentLimits && settings.own?.[kind] !== undefined;
      return `"${key}": ${value}, // in ${isOwn ? 'this agent’s own entry under "agents"' : 'agents.defaults'}`;
    },
  });
  return {
    fileLimit: setting('fileLimit', 'bootstrapMaxChars', 'file'),
    totalLimit: setting('totalLimit', 'bootstrapTotalMaxChars', 'total'),
  };
}

export function openClawProfile(version: string = sure(RELEASES.at(-1)).version): Profile {
  const release = nearestRelease(version);
  return {
    runtime: 'openclaw',
    title: 'OpenClaw',
    version,
    evidence: version === nearestRecorded(version).version ? 'recorded' : 'nearest',
    unit: 'characters',
    sessions: SESSIONS,
    blockFile: 'AGENTS.md',
    bootFiles: release.files,
    guarded: guardsMemory(version) ? ['MEMORY.md', 'USER.md'] : [],
    syncs: [],
    compaction: 'The boot files are loaded afresh on every turn, so a compaction takes nothing from them.',
    configName: CONFIG_NAME,
    limits: limitSettings(release),
    mayLoad: (path, settings) => !path.includes('/') || isExtraFile(path, settings),
    blockFileLimit: (settings) => limitsOf(release, settings).file,
    survey: surveyOpenClaw,
    boot: (source, session) => boot(version, release, source, session),
    upgrade: (files, from, unread) => upgrade(files, from, version, unread),
  };
}
