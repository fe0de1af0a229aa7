import { sure } from '../../errors.ts';
import { baseName } from '../../files/paths.ts';
import { asDecoded } from '../../text/raw-bytes.ts';
import { SESSIONS, unsent, type Boot, type BootFile, type BootSource, type Profile, type Session } from '../boot.ts';
import { assumptionsFor } from './assumptions.ts';
import { absolutePath, countedText, limitsOf, spendBudget } from './budget.ts';
import { compactionRefresh } from './compaction.ts';
import { limitSettings } from './limits.ts';
import { guardsMemory, nearestRelease, RELEASES, type Release } from './releases.ts';
import { bootPaths, isExtraFile, leftOutBecause, neverLoadedBecause } from './selection.ts';
import { CONFIG_NAME, surveyOpenClaw } from './survey.ts';

/** Until setup is done BOOTSTRAP.md is paid for, even where it is not shown. */
function hideSetupFile(file: BootFile, release: Release, session: Session): BootFile {
  const hidden =
    file.name === 'BOOTSTRAP.md' && release.tracksSetup && (file.status === 'missing' || session === 'heartbeat');
  if (!hidden || file.injected === null) return file;
  const status = file.status === 'missing' ? 'missing' : 'not-loaded';
  const reason = 'Not shown, yet charged to the budget until first-run setup is done';
  return { ...unsent(file.name, status, reason, file.written), charged: file.charged, spentBefore: file.spentBefore };
}

function inPromptOrder(files: readonly BootFile[], { promptOrder }: Release): readonly BootFile[] {
  if (!promptOrder) return files;
  const rank = (file: BootFile): number => promptOrder.indexOf(baseName(file.name));
  return files.toSorted(
    (a, b) => rank(a) - rank(b) || (baseName(a.name) === 'USER.md' ? 0 : a.name.localeCompare(b.name, 'en')),
  );
}

function projectContext(sent: readonly BootFile[], release: Release, at: string): string {
  if (sent.length === 0) return '';
  const names = sent.map((file) => baseName(file.name).toLowerCase());
  const preamble = release.preamble.flatMap(([line, needs]) => (!needs || names.includes(needs) ? [line] : []));
  const files = sent.map((file) => `## ${absolutePath(at, file.name)}\n${file.injected}\n`);
  return ['# Project Context', ...preamble, files.join('')].join('\n');
}

function boot(version: string, release: Release, source: BootSource, session: Session): Boot {
  const paths = bootPaths(release, source);
  const reasonFor = (path: string): string | undefined =>
    paths.includes(path)
      ? leftOutBecause(path, release, source, session)
      : neverLoadedBecause(path, release, source.settings);

  const tried = paths.filter((path) => !reasonFor(path));
  const turns = spendBudget(tried, release, source).map((file) => hideSetupFile(file, release, session));
  const sent = inPromptOrder(
    turns.filter((file) => file.injected !== null),
    release,
  );
  const others = [...new Set([...paths, ...Object.keys(source.files).toSorted()])].flatMap((path) => {
    const reason = path in source.files ? reasonFor(path) : undefined;
    return reason ? [unsent(path, 'not-loaded', reason, countedText(source.files[path]).length)] : [];
  });
  const files = [...sent, ...turns.filter((file) => file.injected === null), ...others];

  const refresh =
    session === 'after-compaction'
      ? compactionRefresh(asDecoded(source.files['AGENTS.md'] ?? ''), release, source.settings, source.today)
      : undefined;
  return {
    runtime: 'openclaw',
    version,
    session,
    assumptions: assumptionsFor(version, release, source, session, files),
    prompt: projectContext(sent, release, source.at) + (refresh ? `\n${refresh}\n` : ''),
    files,
    refresh,
    budget: {
      spent: turns.reduce((sum, file) => sum + file.charged, 0),
      total: limitsOf(release, source.settings).total,
    },
  };
}

export function openClawProfile(version: string = sure(RELEASES.at(-1)).version): Profile {
  const release = nearestRelease(version);
  return {
    runtime: 'openclaw',
    title: 'OpenClaw',
    version,
    evidence: version === release.version ? 'recorded' : 'nearest',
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
  };
}
