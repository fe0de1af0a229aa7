// Measures the flags on one workspace. With --draw, it prints the sampled changes that still need a label.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { getWordSet, scoreSimilarity } from '../../shared/base/text/words.ts';
import { listDailyChanges } from './days.ts';
import { drawSample, formatRates, labelFileSchema, shuffleChanges, type SampledChange } from './sample.ts';

const MIN_SIMILARITY = 0.45;

/** A label depends on whether the other version of the file has the same rule in other words. */
function findClosestLine(lines: readonly string[], file: string): string[] {
  const words = getWordSet(lines.join(' '));
  const scored = file.split('\n').map((line) => ({ line, score: scoreSimilarity(words, getWordSet(line)) }));
  const [best] = scored.toSorted((a, b) => b.score - a.score);
  return best && best.score >= MIN_SIMILARITY ? [best.line] : [];
}

/** It does not show the flags, so that they do not sway the label. A line that one cites is shown as a similar line. */
function formatForLabelling({ hash, change, before, after }: SampledChange): string {
  const { path, heading, removed, added, evidence } = change;
  const closest = added.length === 0 ? findClosestLine(removed, after) : findClosestLine(added, before);
  const cited = evidence.flatMap(({ line, quote }) => (line && quote ? quote.map(({ text }) => text) : []));
  return [
    `${hash} ${path} ${heading}`,
    ...removed.map((line) => `  < ${line}`),
    ...added.map((line) => `  > ${line}`),
    ...[...new Set([...closest, ...cited])].filter((line) => !removed.includes(line)).map((line) => `  ~ ${line}`),
  ].join('\n');
}

const { values, positionals } = parseArgs({ options: { draw: { type: 'boolean' } }, allowPositionals: true });
const [gitDirectory, labelPath] = positionals;
if (!gitDirectory || !labelPath) {
  console.error('Usage: node bench/flags/run.js GIT_DIRECTORY LABEL_FILE [--draw]');
  process.exit(2);
}
const file = labelFileSchema.parse(JSON.parse(fs.readFileSync(labelPath, 'utf8')));
const all = shuffleChanges(listDailyChanges(gitDirectory, file), file);
const unlabelled = drawSample(all, file).filter(({ label }) => !label);
if (values.draw) console.log(unlabelled.map(formatForLabelling).join('\n'));
else console.log([...formatRates(all, file), `${unlabelled.length} drawn changes have no label`].join('\n'));
