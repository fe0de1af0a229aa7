import { expect, test } from 'vitest';
import { sumRangeLengths } from '../../../shared/base/text/lines.ts';
import { findBootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { findCutRanges, findLostSections, getLineCoverage } from '../../../shared/runtimes/common/boot/coverage.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { withBlock } from '../../../shared/sync/boot-block/block-region.ts';

const booted = (runtime, name, text, fileLimit, dropped = []) =>
  findBootFile(
    getProfile(runtime).boot(
      { files: { [name]: text }, skipReasons: {}, at: '/w', settings: { fileLimit }, today: '2026-01-01', dropped },
      'main',
    ),
    name,
  );
const numbered = (count) =>
  Array.from({ length: count }, (_, at) =>
    at % 10 ? `- Line ${at} of the notes, which must stay.` : `## Part ${at / 10}`,
  );

test.each([
  ['openclaw@2026.3.22', 'MEMORY.md', '\n'],
  ['openclaw@2026.9.6', 'MEMORY.md', '\r\n'],
  ['openclaw@2026.9.6', 'AGENTS.md', '\n'],
])('on %s a line of %s is shaded as cut exactly when the prompt lacks it', (runtime, name, ending) => {
  const lines = numbered(120);
  const text = `\ufeff${lines.join(ending)}${ending}`;
  const onDisk = withBlock(text, 'A block that pushes the cut up.');
  const file = booted(runtime, name, onDisk, 2_000);
  const sent = new Set(file.injected.split(/\r?\n/));
  const fates = getLineCoverage(text, onDisk, file);

  expect(fates.filter(({ fate }) => fate === 'cut').length).toBeGreaterThan(20);
  lines.forEach((line, at) =>
    expect([line, ['kept', 'rewritten'].includes(fates[at].fate)]).toEqual([line, sent.has(line)]),
  );
});

test('lost sections are named, whole or in part, and add up to the cut', () => {
  const text = numbered(60).join('\n');
  const fates = getLineCoverage(text, text, booted('openclaw@2026.3.22', 'MEMORY.md', text, 1_000));
  const sections = findLostSections(text, fates);
  expect(sections.map(({ title, whole }) => [title, whole])).toEqual([
    ['Part 1', false],
    ['Part 2', true],
    ['Part 3', true],
    ['Part 4', true],
    ['Part 5', false],
  ]);
  expect(findCutRanges(text, fates)).toMatchObject([
    { characters: sections.reduce((sum, section) => sum + section.characters, 0) },
  ]);
});

test.each([
  ['cut', '\n', '\n'],
  ['cut', '\r\n', '\r\n'],
  ['dropped', '\n', ''],
  ['dropped', '\n', '  \n\n'],
  ['dropped', '\r\n', '\r\n'],
])('in a %s file with %j endings and %j last, text that is not kept counts as lost', (status, ending, last) => {
  const text = numbered(60).join(ending).replaceAll(`${ending}##`, `${ending}${ending}##`) + last;
  const file = booted('openclaw@2026.9.6', 'MEMORY.md', text, 1_000, status === 'dropped' ? ['MEMORY.md'] : []);
  expect(file.status).toBe(status);
  expect(findCutRanges(text, getLineCoverage(text, text, file))).toMatchObject([
    { characters: file.sourceSize - sumRangeLengths(file.kept) },
  ]);
});
