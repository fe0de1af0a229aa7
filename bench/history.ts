// Times `history` of one file, as a whole process, in a repository that git has packed.
import { measureAgainstBaseline, type BenchResult } from './measure.ts';
import { generateNotes } from './preview.ts';
import { Rig, STEWARD } from './rig.ts';

const FILE = 'agents/ops/MEMORY.md';
const VERSIONS = 20;

/** Most commits add to one of four agents' daily logs. The file's versions are spread evenly among them. */
export function createRepository(commits: number): Rig {
  const rig = new Rig();
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = Array.from({ length: commits }, (_, n) => {
    const log = `agents/${['ops', 'mail', 'books', 'research'][n % 4]}/memory/day-${Math.floor(n / 28)}.md`;
    const [file, text] =
      n % (commits / VERSIONS) === 0
        ? [FILE, `${generateNotes(10_000)}\n- As of commit ${n}.\n`]
        : [log, `- Entry ${n}.\n`];
    return `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_700_000_000 + n * 3_000} +0000\n${data(`Commit ${n}`)}M 100644 inline ${file}\n${data(text)}`;
  });
  rig.git('', ['init', '--initial-branch=main', 'notes']);
  rig.git('notes', ['fast-import', '--quiet'], stream.join(''));
  rig.git('notes', ['reset', '--hard']);
  rig.git('notes', ['repack', '-adfq']);
  return rig;
}

export const prepareHistory = (rig: Rig) => (): void => {
  const { versions } = JSON.parse(rig.node([STEWARD, 'history', FILE, '--fleet', rig.path('notes'), '--json'])) as {
    versions: unknown[];
  };
  if (versions.length !== VERSIONS) throw new Error(`History found ${versions.length} versions`);
};

export async function benchHistory(): Promise<BenchResult[]> {
  const rig = createRepository(10_000);
  return [
    await measureAgainstBaseline(
      'In 10,000 commits',
      [prepareHistory(rig), () => rig.git('notes', ['log', '--', FILE])],
      {
        warmUps: 2,
        rounds: 15,
      },
    ),
  ];
}
