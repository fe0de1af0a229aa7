// Runs one case through the built `steward verify`.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { tryOrUndefined } from '../core/platform/disk/errors.ts';
import { ROOT } from '../scripts/tools.js';
import { formatPromptDiff } from '../shared/preview/verify/format-diff.ts';
import type { Profile } from '../shared/runtimes/common/boot/boot.ts';
import { formatRuntimeSpec } from '../shared/runtimes/runtimes.ts';
import { writeCase, type CaseGenerator } from './case.ts';
import { SeededRandom } from './random.ts';

/** Longer than verify waits for a runtime, so that only a preview that hangs reaches it. */
const TIMEOUT_SECONDS = 360;

const reportSchema = z.object({
  matches: z.boolean(),
  files: z.array(z.object({ status: z.string() })),
  differences: z.array(z.object({ previewLine: z.number(), realLine: z.number(), lines: z.array(z.string()) })),
  misplaced: z.array(z.string()),
  unverified: z.array(z.string()),
  notes: z.array(z.string()),
  realPrompt: z.string(),
});

export interface TrialSeries {
  readonly profile: Profile;
  readonly generator: CaseGenerator;
  readonly seed: string;
  readonly install: string;
  readonly node: string;
  /** Where the recordings of failing cases go. */
  readonly failures: string;
}

export interface Trial {
  readonly isCut: boolean;
  /** What went wrong. Empty for a case that matches. */
  readonly problems: readonly string[];
}

function runSteward(args: readonly string[]): Promise<{ stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const command = [path.join(ROOT, 'dist/steward.cjs'), ...args];
    execFile(process.execPath, command, { maxBuffer: 2 ** 28, timeout: TIMEOUT_SECONDS * 1_000 }, (_, stdout, stderr) =>
      resolve({ stdout, stderr }),
    );
  });
}

export async function runTrial(
  { profile, generator, seed, install, node, failures }: TrialSeries,
  index: number,
): Promise<Trial> {
  // As long as the copy's name, since OpenClaw charges the workspace's path to its budget.
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'trial-')));
  try {
    const testCase = generator.make(new SeededRandom(`${seed}:${profile.runtime}:${index}`), index, profile);
    const recording = path.join(root, 'recording.json');
    const flags = [
      '--runtime',
      formatRuntimeSpec(profile),
      '--install',
      install,
      '--node',
      node,
      '--save',
      recording,
      '--json',
    ];
    const { stdout, stderr } = await runSteward(['verify', ...writeCase(testCase, profile, root), ...flags]);
    const report = tryOrUndefined(() => reportSchema.parse(JSON.parse(stdout)));
    if (!report) return { isCut: false, problems: (stderr.trim() || 'steward verify gave no report').split('\n') };

    const { matches, files, differences, misplaced, unverified, notes, realPrompt } = report;
    const isCut =
      generator.limit?.isReached(realPrompt) ?? files.some(({ status }) => status === 'cut' || status === 'dropped');
    if (matches && unverified.length === 0) return { isCut, problems: [] };
    const saved = path.join(failures, `${formatRuntimeSpec(profile)}-${encodeURIComponent(seed)}-${index + 1}.json`);
    fs.mkdirSync(failures, { recursive: true });
    fs.copyFileSync(recording, saved);
    const shown =
      differences.length > 0
        ? formatPromptDiff(differences).slice(0, 20)
        : misplaced.map((name) => `Misplaced: ${name}`);
    return { isCut, problems: [...shown, ...notes, `Saved as ${saved}`] };
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}
