import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createHost } from '../core/host/boot/host.ts';
import { encodeText } from '../core/platform/disk/codec.ts';
import type { SessionKind } from '../shared/base/sessions.ts';
import type { Profile } from '../shared/runtimes/common/boot/boot.ts';
import type { SeededRandom } from './random.ts';

export type CaseFiles = Record<string, string | { readonly symlink: string }>;

export interface ConformanceCase {
  readonly workspace: CaseFiles;
  /** In these texts, `<workspace>` is replaced by the workspace's path. */
  readonly home?: CaseFiles;
  /** The files of the runtime's own memory for this project. */
  readonly memory?: CaseFiles;
  readonly cwd?: string;
  /** The folder that is a repository, if any is. */
  readonly git?: string | undefined;
  /** Given with --config. */
  readonly config?: unknown;
  readonly session?: SessionKind;
}

export interface CaseGenerator {
  /** `index` is the case's number. It lets even a short run include every kind of case. */
  make(random: SeededRandom, index: number, profile: Profile): ConformanceCase;
  /** For a runtime without a size limit: the limit that it has instead. */
  readonly limit?: { readonly name: string; isReached(prompt: string): boolean };
}

function writeFiles(folder: string, tree: CaseFiles = {}, fill = (text: string): string => text): void {
  for (const [name, content] of Object.entries(tree)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content === 'string') fs.writeFileSync(file, encodeText(fill(content)));
    else fs.symlinkSync(content.symlink, file);
  }
}

/** Writes a case into an empty folder, and returns the arguments for running `steward verify` or `preview` on it. */
export function writeCase(testCase: ConformanceCase, profile: Profile, root: string): string[] {
  const [workspace, home, config] = [path.join(root, 'workspace'), path.join(root, 'home'), path.join(root, 'config')];
  const { cwd = '.', git, session = 'main' } = testCase;
  for (const folder of [home, path.join(workspace, cwd)]) fs.mkdirSync(folder, { recursive: true });
  writeFiles(workspace, testCase.workspace);
  writeFiles(home, testCase.home, (text) => text.replaceAll('<workspace>', workspace));
  if (git !== undefined)
    execFileSync('git', ['init', '--quiet', '--template=', path.join(workspace, git)], {
      env: { PATH: process.env.PATH },
      stdio: 'pipe',
    });
  const memory = profile.detectConfig(createHost({ stateFolder: root, userHome: home }, workspace, { cwd })).roots?.[
    '@memory'
  ];
  if (memory !== undefined) writeFiles(memory, testCase.memory);
  if (testCase.config !== undefined) fs.writeFileSync(config, JSON.stringify(testCase.config));
  return [
    workspace,
    '--home',
    home,
    '--cwd',
    cwd,
    '--session',
    session,
    ...(testCase.config ? ['--config', config] : []),
  ];
}
