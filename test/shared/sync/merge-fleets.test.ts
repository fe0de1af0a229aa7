import { expect, test } from 'vitest';
import { mergeKeepingBoth } from '../../../shared/sync/merge/merge-files.ts';

test('an edit follows moved text within its own agent, though another agent has a copy of that text', () => {
  const [head, jobs] = ['# Memory\n\n- The van is red.\n', '## Jobs\n\n- Paint the door.\n'];
  const forBoth = (files) =>
    Object.fromEntries(
      ['mail', 'ops'].flatMap((agent) =>
        Object.entries(files).map(([path, text]) => [`agents/${agent}/${path}`, text]),
      ),
    );
  const base = forBoth({ 'MEMORY.md': `${head}\n${jobs}` });
  const moved = forBoth({ 'MEMORY.md': head, 'jobs.md': jobs });
  const edited = { ...base, 'agents/mail/MEMORY.md': `${head}\n${jobs}- Call the bank.\n` };
  expect(mergeKeepingBoth(base, edited, moved).files).toEqual({
    ...moved,
    'agents/mail/jobs.md': `${jobs}- Call the bank.\n`,
  });
});

test('an entry that one side moved to another heading is under it in the file to which the other side moved the entries', () => {
  const file = (open, done) => `## Open\n\n${open}\n## Done\n\n${done}`;
  const [door, bank, van] = ['- Paint the door.\n', '- Call the bank.\n', '- Fix the van.\n'];
  const base = { 'agents/ops/MEMORY.md': file(door, bank + van) };
  const moved = { 'agents/ops/MEMORY.md': '## Open\n\n## Done\n', 'agents/ops/jobs.md': file(door, bank + van) };
  const edited = { 'agents/ops/MEMORY.md': file(van + door, bank) };
  expect(mergeKeepingBoth(base, edited, moved).files).toEqual({
    ...moved,
    'agents/ops/jobs.md': file(van + door, bank),
  });
});

test('a line that one side reworded keeps its heading, though the other side removed the section', () => {
  const [van, tea] = ['# Memory\n\n## Van\n\n- The van is red.\n\n', '## Tea\n\n- Tea ran out.\n'];
  const toFleet = (jobs) => ({ 'agents/ops/MEMORY.md': van + jobs + tea });
  const base = toFleet('## Jobs\n\n- Call the bank.\n- Paint the shop door by day 10.\n\n');
  const edited = toFleet('## Jobs\n\n- Call the bank.\n- Paint the shop door by day 12.\n\n');
  const expected = toFleet('## Jobs\n\n- Paint the shop door by day 12.\n\n');
  expect(mergeKeepingBoth(base, edited, toFleet('')).files).toEqual(expected);
  expect(mergeKeepingBoth(base, toFleet(''), edited).files).toEqual(expected);
});
