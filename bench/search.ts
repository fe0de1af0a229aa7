// Times a search through the real MCP server, including its ledger entry, against a plain scan for each word.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { SeededRandom } from '../conformance/random.ts';
import { measureAgainstBaseline, type BenchResult } from './measure.ts';
import { Rig, STEWARD } from './rig.ts';

const [FILES, ENTRIES_EACH, VOCABULARY] = [1_000, 100, 30_000];
const dice = new SeededRandom('search');
const WORDS = Array.from({ length: VOCABULARY }, () =>
  dice.times(2, 4, () => dice.pick(Array.from('bcdfghklmnprstvw')) + dice.pick(Array.from('aeiou'))).join(''),
);

/** As in real text, the nth most common word is about n times rarer than the first. */
const pickWord = (): string => WORDS[Math.floor(VOCABULARY ** (dice.between(0, 999_999) / 1e6)) - 1] ?? '';

const QUERIES: Readonly<Record<string, () => string[]>> = {
  'A question of six words': () => dice.times(6, 6, pickWord),
  'Three with typos': () => dice.times(3, 3, () => `x${dice.pick(WORDS)}`),
  'The most common word': () => WORDS.slice(0, 1),
};

function readPeakMegabytes(pid: number | null): number {
  const status = `/proc/${pid}/status`;
  const kilobytes = fs.existsSync(status)
    ? /VmHWM:\s*(\d+)/.exec(fs.readFileSync(status, 'utf8'))?.[1]
    : execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' });
  return Number(kilobytes) / 1_024;
}

export async function benchSearch(): Promise<BenchResult[]> {
  const rig = new Rig();
  const entries: string[] = [];
  for (let file = 0; file < FILES; file++) {
    const own = dice.times(ENTRIES_EACH, ENTRIES_EACH, () => `- ${dice.times(8, 16, pickWord).join(' ')}.\n`);
    rig.write(`ops/memory/${file}.md`, `# ${pickWord()}\n\n${own.join('')}`);
    entries.push(...own);
  }
  const args = [STEWARD, 'mcp', '--workspace', rig.add('ops', 'openclaw')];
  rig.inFleet('deploy');

  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ command: process.execPath, args, env: rig.env });
  await client.connect(transport);
  async function search(words: readonly string[]): Promise<void> {
    const result = await client.callTool({ name: 'search', arguments: { query: words.join(' ') } });
    if (result.isError) throw new Error(JSON.stringify(result));
  }

  const started = performance.now();
  await search([pickWord()]);
  console.log(`The first search, which fills the index, took ${((performance.now() - started) / 1_000).toFixed(1)} s.`);
  const rows: BenchResult[] = [];
  for (const [work, query] of Object.entries(QUERIES)) {
    const scan = (): unknown => query().map((each) => entries.filter((entry) => entry.includes(each)));
    const row = await measureAgainstBaseline(work, [() => search(query()), scan], { warmUps: 3 });
    rows.push({ ...row, megabytes: readPeakMegabytes(transport.pid) });
  }
  await client.close();
  return rows;
}
