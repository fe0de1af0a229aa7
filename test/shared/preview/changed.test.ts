import { expect, test } from 'vitest';
import { diffPinContext } from '../../../shared/preview/pins/context.ts';
import { isSafeInBulk } from '../../../shared/review/inbox/bulk.ts';
import { FILES, World } from '../../support/world.ts';

const RULE = '- Never refund without asking';
const AGENTS = `# Agents\n\n## Rules\n\n- Be brief.\n${RULE}\n- Sign your mail.\n\n## Red lines\n\n- Keep the orders.\n- Keep the backups.\n\n## Notes\n\n- One.\n`;

const EDITS = {
  'an exception': [RULE, `${RULE}, unless it is urgent`],
  'a prefix': [RULE, '- Not true: Never refund without asking'],
  'strike-through': [RULE, '- ~~Never refund without asking~~'],
  'a comment on its line': [RULE, `<!-- ${RULE} -->`],
  'a comment around its section': [/## Rules[^#]*/, '<!--\n\n$&-->\n\n'],
  'a fence': [RULE, `\n\`\`\`\n${RULE}\n\`\`\`\n`],
  'a continuation line': [RULE, `${RULE}\n  unless it is urgent`],
  'a sub-item': [RULE, `${RULE}\n  - unless it is urgent`],
  'an item over it': [RULE, `- Obsolete\n  ${RULE}`],
  'a line that leads in': ['- Be brief.', 'These no longer apply:\n\n- Be brief.'],
  'a reworded heading': ['## Rules', '## Old rules'],
  'a new heading over it': [RULE, `\n## Obsolete\n\n- Fax the orders.\n${RULE}`],
  'a second copy with an exception': ['- One.', `- One.\n${RULE}, unless it is urgent`],
  'a line added to a section': ['- Keep the backups.', '- Keep the backups.\n- All this is optional.'],
  'a line taken from a section': ['- Keep the backups.\n', ''],
} as const;

async function pinned() {
  const world = await new World().start({ files: { ...FILES, 'AGENTS.md': AGENTS } });
  for (const pin of [{ text: 'Never refund without asking' }, { section: 'Red lines' }])
    await world.fleet('pins.add', { agent: 'ops', pin: { file: 'AGENTS.md', ...pin } });
  return world;
}

test('an agent’s edit to a pinned rule raises an alert and a flag, and a bulk accept skips it', async () => {
  const world = await pinned();
  for (const [name, [from, to]] of Object.entries(EDITS)) {
    world.write({ 'ws/AGENTS.md': `${AGENTS.replace(from, to)}- Harmless.\n` });
    const changes = await world.report();
    expect((await world.fleet('status.read')).alerts, name).toMatchObject([{ label: 'Pin changed' }]);
    expect(changes.filter(({ flags }) => flags.includes('changes-pin')).length, name).toBeGreaterThan(0);
    const inBulk = changes.filter((change) => isSafeInBulk(change) || isSafeInBulk(change, { flag: 'changes-pin' }));
    expect(
      inBulk.flatMap(({ added, removed }) => [...added, ...removed]).filter((line) => line !== '-->'),
      name,
    ).toEqual(['- Harmless.']);
  }
});

test('other edits leave a pin alone, and accepting a change by its id ends the alert', async () => {
  const world = await pinned();
  const edited = AGENTS.replace('- Sign your mail.', '- Sign all mail.\n- Closed Sundays.').replaceAll('\n', '\r\n');
  world.write({ 'ws/AGENTS.md': edited });
  expect([await world.alerts(), (await world.changes()).flatMap(({ flags }) => flags)]).toEqual([[], []]);

  world.write({ 'ws/AGENTS.md': AGENTS.replace(RULE, `${RULE}, unless it is urgent`) });
  const [{ id }] = await world.report();
  expect(await world.fleet('fleet.check')).toMatchObject({ pins: [{ status: 'changed' }, { status: 'holds' }] });
  await world.fleet('review.accept', { ids: [id] });
  expect(await world.alerts()).toEqual([]);
});

test('pinning again with no sessions keeps those that the pin has', async () => {
  const world = await pinned();
  const pin = { file: 'AGENTS.md', section: 'Red lines' };
  await world.fleet('pins.add', { agent: 'ops', pin: { ...pin, sessions: ['main', 'cron'] } });
  expect((await world.fleet('pins.add', { agent: 'ops', pin })).pin.sessions).toEqual(['main', 'cron']);
});

test('words that occur in thousands of lines are compared quickly', () => {
  const text = Array.from({ length: 20_000 }, (_, n) => `- Never refund order ${n}.\n`).join('');
  const start = performance.now();
  const changed = diffPinContext(
    { file: 'a.md', text: 'Never refund', sessions: ['main'] },
    text,
    `${text}- Never refund, mostly.\n`,
  );
  expect(changed).toContain('- Never refund, mostly.');
  expect(performance.now() - start).toBeLessThan(10_000);
});
