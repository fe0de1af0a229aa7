import { sure } from '../../errors.ts';
import { asDecoded } from '../../text/raw-bytes.ts';
import { SESSIONS, unsent, type Boot, type BootFile, type BootSource, type Profile, type Session } from '../boot.ts';
import { assumptionsFor } from './assumptions.ts';
import { countedText, limitsOf, spendBudget } from './budget.ts';
import { compactionRefresh } from './compaction.ts';
import { limitSettings } from './limits.ts';
import { inPromptOrder, projectContext } from './prompt.ts';
import { guardsMemory, nearestRecorded, nearestRelease, RELEASES, type Release } from './releases.ts';
import { bootPaths, isExtraFile, leftOutBecause, neverLoadedBecause } from './selection.ts';
import { CONFIG_NAME, surveyOpenClaw } from './survey.ts';
import { upgrade } from './upgrade.ts';

const DROPPED = 'OpenClaw’s guard has dropped it, since it does not trust who wrote it';

/** BOOTSTRAP.md is taken out after the budget is spent, so it is paid for even where it is not shown. */
function hideSetupFile(file: BootFile, { setupFile }: Release, session: Session): BootFile {
  if (file.name !== 'BOOTSTRAP.md' || file.injected === null || setupFile === 'plain') return file;
  if (setupFile === 'until-done' && file.status !== 'missing' && session !== 'heartbeat') return file;
  const status = file.status === 'missing' ? 'missing' : 'not-loaded';
  const reason = `Not shown, yet charged to the budget${setupFile === 'hidden' ? '' : ' until first-run setup is done'}`;
  return { ...unsent(file.name, status, reason, file.written), charged: file.charged, spentBefore: file.spentBefore };
}

function boot(version: string, release: Release, source: BootSource, session: Session): Boot {
  const paths = bootPaths(release, source);
  const reasonFor = (path: string): string | undefined =>
    paths.includes(path)
      ? (leftOutBecause(path, release, source, session) ?? (source.dropped?.includes(path) ? DROPPED : undefined))
      : neverLoadedBecause(path, release, source.settings);

  const tried = paths.filter((path) => !reasonFor(path));
  const turns = spendBudget(tried, release, source).map((file) => hideSetupFile(file, release, session));
  const sent = inPromptOrder(
    turns.filter((file) => file.injected !== null),
    release,
  );
  const others = [...new Set([...paths, ...Object.keys(source.files).toSorted()])].flatMap((path) => {
    const reason = path in source.files ? reasonFor(path) : undefined;
    return reason
      ? [unsent(path, reason === DROPPED ? 'dropped' : 'not-loaded', reason, countedText(source.files[path]).length)]
      : [];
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
    upgrade: (files, from) => upgrade(files, from, version),
  };
}
