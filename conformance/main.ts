// Boots the real runtimes on generated workspaces, and compares each prompt with the preview.
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { formatTable, printFailure, printLines } from '../cli/common/output.ts';
import { explainError } from '../core/platform/disk/errors.ts';
import { StewardError } from '../shared/base/errors.ts';
import { formatList } from '../shared/base/text/format.ts';
import { formatProfileTitle, formatRuntimeSpec, getProfile } from '../shared/runtimes/runtimes.ts';
import { GENERATORS } from './generators.ts';
import { CACHE_FOLDER, findInstall, findOrInstallNode, installRuntime } from './installs.ts';
import { runStory, STORIES } from './stories/run.ts';
import { runTrial, type Trial, type TrialSeries } from './trial.ts';

/** A run of this many cases fails if nothing was cut, because it has tested too little. */
const MIN_CASES_TO_EXPECT_A_CUT = 10;

interface Options {
  readonly seed: string;
  readonly runtime: readonly string[];
  readonly cases: number;
  readonly case?: number;
  readonly story?: readonly string[] | true;
  readonly jobs: number;
  readonly reuse?: string | true;
  readonly node?: string;
  readonly failures: string;
}

function parsePositiveInteger(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

const home = path.join(CACHE_FOLDER, 'conformance');
const options = new Command('npm run conformance --')
  .option('--seed <text>', 'generate the same cases as an earlier run', randomBytes(4).toString('hex'))
  .option('--runtime <runtimes...>', 'the runtimes to boot, each as NAME[@VERSION]', [...GENERATORS.keys()])
  .option('--cases <count>', 'how many cases for each runtime', parsePositiveInteger, 25)
  .option('--case <number>', 'run only this case', parsePositiveInteger)
  .addOption(
    new Option('--story [names...]', 'run only the stories, or only the named ones').choices(Object.keys(STORIES)),
  )
  .option('--jobs <count>', 'how many cases at a time', parsePositiveInteger, 2)
  .option(
    '--reuse [dir]',
    'use the last run’s installs, or those in the folders inside dir; install only what is missing',
  )
  .option(
    '--node <path>',
    'the Node that runs the runtimes (default: this one if new enough, else one from conda-forge)',
  )
  .option('--failures <dir>', 'where failing cases are saved as recordings', path.join(home, 'failures'))
  .parse()
  .opts<Options>();

// The terminal sends Ctrl-C to each `steward verify` too. Waiting for them lets every temporary folder be removed.
const interruption = new AbortController();
process.on('SIGINT', () => interruption.abort(new StewardError('refused', 'Interrupted.', 'Run it again.')));

function prepareSeries(spec: string, node: string): TrialSeries {
  const profile = getProfile(spec);
  const generator = GENERATORS.get(profile.runtime);
  if (!generator)
    throw new StewardError(
      'invalid',
      `${profile.title} cannot be booted.`,
      `Use ${formatList([...GENERATORS.keys()], 'or')}.`,
    );
  const { reuse, seed, failures } = options;
  const places = reuse === undefined ? [] : reuse === true ? [home] : [path.resolve(reuse), home];
  const install =
    places.map((place) => findInstall(place, profile)).find(Boolean) ?? installRuntime(home, profile, node);
  return { profile, generator, seed, install, node, failures: path.resolve(failures) };
}

async function runSeries(series: TrialSeries): Promise<Trial[]> {
  const indexes = options.case ? [options.case - 1] : Array.from({ length: options.cases }, (_, index) => index);
  const trials: Trial[] = [];
  async function runNext(): Promise<boolean> {
    const index = indexes.shift();
    if (index === undefined) return false;
    const trial = await runTrial(series, index);
    if (interruption.signal.aborted) return false;
    trials.push(trial);
    const verdict = trial.problems.length > 0 ? 'FAILS' : `matches${trial.isCut ? ', with a cut' : ''}`;
    printLines(
      `${formatRuntimeSpec(series.profile)} case ${index + 1} ${verdict}`,
      ...trial.problems.map((line) => `    ${line}`),
    );
    return true;
  }
  async function runRest(): Promise<void> {
    if (await runNext()) await runRest();
  }
  // Run the first case alone. OpenClaw finishes its install when it first starts, and a parallel start would fail.
  if (await runNext()) await Promise.all(Array.from({ length: options.jobs }, runRest));
  interruption.signal.throwIfAborted();
  return trials;
}

/** Returns a message for each story that fails. */
function playStories(series: TrialSeries): string[] {
  const names = typeof options.story === 'object' ? options.story : Object.keys(STORIES);
  return names
    .filter((name) => STORIES[name]?.(series.profile))
    .flatMap((name) => {
      const title = `The story "${name}" on ${formatProfileTitle(series.profile)}`;
      printLines('', title);
      return runStory(name, series) ? [] : `${title} fails.`;
    });
}

function throwIfFailed(problems: readonly string[]): void {
  if (problems.length === 0) return;
  const again = `npm run conformance -- --reuse --seed ${options.seed} --runtime NAME, with --case NUMBER or --story NAME`;
  throw new StewardError('outdated', problems.join(' '), `To run one again: ${again}`);
}

async function main(): Promise<void> {
  printLines(`Seed ${options.seed}`);
  const node = options.node === undefined ? findOrInstallNode() : path.resolve(options.node);
  const rows = [['Runtime', 'Match', 'Time', 'With a cut']];
  const problems: string[] = [];
  for (const series of options.runtime.map((spec) => prepareSeries(spec, node))) {
    if (!options.case) problems.push(...playStories(series));
    if (options.story) continue;
    const started = Date.now();
    const trials = await runSeries(series);
    const title = formatProfileTitle(series.profile);
    const matching = trials.filter((trial) => trial.problems.length === 0).length;
    const cut = trials.filter((trial) => trial.isCut).length;
    const { limit } = series.generator;
    const seconds = Math.round((Date.now() - started) / 1_000);
    rows.push([title, `${matching} of ${trials.length}`, `${seconds} s`, limit ? `${cut} (${limit.name})` : `${cut}`]);
    if (matching < trials.length)
      problems.push(`${title} fails ${trials.length - matching} of ${trials.length} cases.`);
    else if (cut === 0 && trials.length >= MIN_CASES_TO_EXPECT_A_CUT) problems.push(`No case of ${title} had a cut.`);
  }
  if (!options.story) printLines('', `Seed ${options.seed}`, ...formatTable(rows));
  throwIfFailed(problems);
}

await main().catch((error: unknown) => printFailure(explainError(error)));
