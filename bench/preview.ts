// Times a preview of 200 KB, which the editor calculates after a keystroke.
import { bootForecast, buildForecast } from '../shared/preview/boot/forecast.ts';
import type { FolderBootInput } from '../shared/preview/boot/input.ts';
import { formatProfileTitle, getProfile, RUNTIMES } from '../shared/runtimes/runtimes.ts';
import { measureAgainstBaseline, type BenchResult } from './measure.ts';
import { Rig, STEWARD } from './rig.ts';

const BYTES = 200_000;
const PROJECT_FILES: Readonly<Record<string, string>> = { 'claude-code': 'CLAUDE.md', 'gemini-cli': 'GEMINI.md' };

/** Each section has a heading, rules, a comment and an email address, because the runtimes look for those. */
export function generateNotes(bytes: number): string {
  let text = '# Notes\n\n';
  for (let topic = 1; text.length < bytes; topic++) {
    const lines = Array.from(
      { length: 12 },
      (_, line) =>
        `- Fact ${line} of topic ${topic}: ${line % 4 ? 'it is worth keeping for a later day' : 'you must never skip the check'}.`,
    );
    text += `## Topic ${topic}\n\n<!-- reviewed -->\n\nAsk ops@example.com about \`topic-${topic}\` first.\n\n${lines.join('\n')}\n\n`;
  }
  return text.slice(0, bytes);
}

/** The text is spread over the runtime's boot files. The baseline splits the same text into lines and trims each. */
export async function benchBoot(): Promise<BenchResult[]> {
  const rows: BenchResult[] = [];
  for (const { name } of RUNTIMES) {
    const profile = getProfile(name);
    const names = [...profile.bootFiles, ...(profile.codingAgent ? [PROJECT_FILES[name] ?? 'AGENTS.md'] : [])];
    const files = Object.fromEntries(names.map((file) => [file, generateNotes(BYTES / names.length)]));
    const bootInput: FolderBootInput = {
      kind: 'folder',
      runtime: name,
      folder: '',
      source: { files, skipReasons: {}, at: '/srv/agent/workspace', settings: {}, today: '2026-01-01' },
      configured: false,
      assumptions: [],
    };
    rows.push(
      await measureAgainstBaseline(formatProfileTitle(profile), [
        () => bootForecast(buildForecast(bootInput), 'main'),
        () => Object.values(files).map((text) => text.split('\n').map((line) => line.trim())),
      ]),
    );
  }
  return rows;
}

/** The whole process, on a workspace with 200 KB of boot files and a year of logs. */
export async function benchPreview(): Promise<BenchResult[]> {
  const rig = new Rig();
  const { bootFiles } = getProfile('openclaw');
  for (const file of bootFiles) rig.write(`ops/${file}`, generateNotes(BYTES / bootFiles.length));
  rig.writeLogs('ops', 365);
  return [
    await measureAgainstBaseline(
      '`steward preview`',
      [() => rig.node([STEWARD, 'preview', rig.path('ops')]), () => rig.node(['-e', '0'])],
      { warmUps: 3, rounds: 31 },
    ),
  ];
}
