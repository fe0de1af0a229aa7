import { button, expect, screen, test } from '../support/app.ts';
import {
  cardText,
  choices,
  decide,
  focused,
  holdBack,
  openCard,
  readMethods,
  startInbox,
  tree,
} from '../support/inbox.ts';

const MEMORY = '# Memory\n\n## Facts\n\n- Backups run at 02:00.\n';
const [VAN, ROOF, GATE] = ['- The van was cleaned.\n', '- Our roof leaks badly.\n', '- Gate codes change weekly.\n'];

/** Two linked agents. ops has written VAN and then ROOF, and mail GATE. */
async function start({ page, box, open }) {
  const fleet = await startInbox(
    { page, box, open },
    { 'ops/MEMORY.md': MEMORY, 'mail/MEMORY.md': MEMORY },
    { 'ops/MEMORY.md': MEMORY + VAN + ROOF, 'mail/MEMORY.md': MEMORY + GATE },
  );
  await openCard(page, 'ops', 'MEMORY.md');
  return {
    fleet,
    added: focused(page).locator('.added'),
    waiting: async () => (await fleet('review')).changes.map(({ added }) => `${added}\n`).toSorted(),
    choose: (text) => cardText(page).locator('.added', { hasText: text }).click(),
  };
}

test('text typed right after E goes in the box, and each Undo reverts its own decision', async ({
  page,
  box,
  open,
}) => {
  const { fleet, added, waiting, choose } = await start({ page, box, open });
  await choose('The van');
  const release = await holdBack(page, 'review.show');
  await page.keyboard.type('ae Just dug.');
  await expect(page.getByLabel('Your wording')).toHaveValue('- Our roof leaks badly. Just dug.');
  await page.keyboard.press('ControlOrMeta+Enter');
  release();
  await expect(page.getByText('Accepted as you edited it.')).toBeVisible();
  expect(box.read('fleet/agents/ops/MEMORY.md')).toBe(`${MEMORY}${VAN}- Our roof leaks badly. Just dug.\n`);

  await fleet('accept', '--agent', 'mail');
  await button(page.locator('.toast'), 'Undo').click();
  await expect(added).toContainText('Our roof');
  await page.getByLabel('Agent', { exact: true }).selectOption('mail');
  await page.keyboard.press('u');
  await expect(added).toContainText('The van');
  await expect(tree(page).getByRole('button')).toHaveText(['MEMORY.md2']);
  expect(await waiting()).toEqual([ROOF, VAN]);

  // The decision that is left was not made in this window, so it is shown before it can be undone.
  await page.keyboard.press('u');
  await expect(page.getByRole('dialog', { name: 'What you decided' })).toContainText('Gate codes');
  expect(await waiting()).toEqual([ROOF, VAN]);
});

test('a decision is for the text that was shown, and a refusal keeps the focus and what was typed', async ({
  page,
  box,
  open,
}) => {
  const { fleet, added, waiting, choose } = await start({ page, box, open });
  async function reword(from, to) {
    box.edit('ops/MEMORY.md', (text) => text.replace(from, to));
    await fleet('pull');
    await expect(page.getByText('ops has changed this file since it was shown')).toBeVisible();
  }

  await choose('Our roof');
  await reword('badly', 'a little');
  await expect(added).toHaveText(ROOF.trim());
  await page.keyboard.press('a');
  await expect(page.getByRole('alert')).toContainText('ops has changed this text since it was shown');
  await expect(added).toContainText('a little');
  expect(await waiting()).toHaveLength(3);

  await page.keyboard.type('wIt was mended');
  await reword('a little', 'again');
  await page.keyboard.press('Enter');
  await expect(added).toContainText('again');
  await expect(page.getByLabel('Reason')).toHaveValue('It was mended');
  await page.getByLabel('Reason').fill('The password: teapot2026');
  await decide(page, 'Enter');
  await expect(page.getByRole('alert').last()).toContainText('looks like a secret');
  await expect(page.getByLabel('Reason')).toHaveValue('The password: teapot2026');
  await page.keyboard.press('Escape');
  await expect(added).toContainText('again');
  await page.keyboard.press('r');
  await expect.poll(waiting).toEqual([GATE, VAN]);

  await test.step('a refusal that arrives after the user has moved on does not move the focus', async () => {
    await expect(added).toContainText('The van');
    const release = await holdBack(page, 'review.accept');
    await decide(page, 'a');
    await page.keyboard.type('wNo');
    box.edit('ops/MEMORY.md', (text) => text.replace('cleaned', 'sold'));
    await fleet('pull');
    release();
    await expect(page.getByRole('alert')).toContainText('Your decision on ops / MEMORY.md was refused');
    await expect(added).toContainText('Gate codes');
    await button(page, 'Go back to it').click();
    await expect(added).toContainText('sold');
  });

  await test.step('a masked line offers nothing that would be refused', async () => {
    await reword('sold.\n', 'sold.\n- Guest wifi password: teapot2026\n');
    await expect(cardText(page)).not.toContainText('Guest wifi');
    await button(page, 'Show the new text').click();
    await choose('Guest wifi');
    await expect(choices(page)).toHaveText([/^Reject/, /^Edit out the masked secret/, /why/]);
    await page.keyboard.type('ar');
    await expect(added).toContainText('sold');
    await expect.poll(waiting).toHaveLength(2);
  });

  await fleet('accept', '--agent', 'ops');
  await expect(page.getByText('This card is no longer waiting')).toBeVisible();
  await page.keyboard.type('ak');
  await expect(added).toContainText('Gate codes');
  expect(await waiting()).toEqual([GATE]);
});

test('accepting a card leaves out what a pull has added to its file', async ({ page, box, open }) => {
  const { fleet, waiting } = await start({ page, box, open });
  const late = '- The kettle is new.\n';
  box.edit('ops/MEMORY.md', (text) => text + late);
  await fleet('pull');
  await expect(button(page, 'Show the new text')).toBeVisible();
  await decide(page, 'Shift+A');
  await expect.poll(waiting).toEqual([GATE, late]);
});

test('“Adopt all” skips flagged files, and records unseen ones as taken in bulk', async ({ page, box, open }) => {
  const fleet = (...args) => box.json(args, { cwd: 'fleet' });
  box.git('', 'init', '--bare', 'remote.git');
  await box.json(['init', 'fleet', '--remote', box.path('remote.git')]);
  await fleet('add', 'ops', '--runtime', 'openclaw@2026.3.22');
  await fleet('deploy');
  box.write({ 'ws/MEMORY.md': ROOF, 'ws/USER.md': VAN, 'ws/TOOLS.md': '- Likes te\u200ba.\n' });
  await box.json(['agent', 'join', (await fleet('invite', 'ops')).token], { cwd: 'ws', computer: 'server' });
  await open('fleet');
  await screen(page, 'Inbox');
  await openCard(page, 'ops', 'USER.md');
  await button(page, /^Adopt all/).click();
  await expect(page.getByText('Accepted 2 changes.')).toBeVisible();
  expect((await fleet('review')).changes).toMatchObject([{ path: 'TOOLS.md' }]);
  expect(readMethods(box, 'ops')).toEqual({ [ROOF.trim()]: 'bulk', [VAN.trim()]: 'read' });
});

test('no toast offers to undo an earlier decision while a later one is pending', async ({ page, box, open }) => {
  const { added, waiting, choose } = await start({ page, box, open });
  const undo = button(page.locator('.toast'), 'Undo');
  await choose('The van');
  await page.keyboard.press('r');
  await expect(undo).toBeVisible();

  const [releaseRejection, releaseAccept] = [
    await holdBack(page, 'review.reject'),
    await holdBack(page, 'review.accept'),
  ];
  await decide(page, 'r');
  await expect(added).toContainText('Gate codes');
  expect(await undo.count()).toBe(0);

  const accepting = page.waitForRequest('**/api/review.accept');
  await decide(page, 'a');
  releaseRejection();
  await accepting;
  expect(await undo.count()).toBe(0);

  releaseAccept();
  await undo.click();
  await expect(added).toContainText('Gate codes');
  expect(await waiting()).toEqual([GATE]);
});

test('the page asks before it closes with a decision that is not recorded yet', async ({ page, box, open }) => {
  const { choose, waiting } = await start({ page, box, open });
  const wouldAsk = () => page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
  await choose('The van');
  const release = await holdBack(page, 'review.reject');
  await page.keyboard.press('r');
  expect(await wouldAsk()).toBe(true);
  release();
  await expect.poll(wouldAsk).toBe(false);
  expect(await waiting()).not.toContain(VAN);
});

test('the cut is drawn anew after an entry is rejected', async ({ page, box, open }) => {
  const approved = `${MEMORY}${Array.from({ length: 390 }, (_, at) => `- Shelf ${at} was counted and found in good order.\n`).join('')}`;
  const essay = `- ${'The history of the shop is long. '.repeat(50)}\n`;
  await startInbox({ page, box, open }, { 'ops/MEMORY.md': approved }, { 'ops/MEMORY.md': approved + VAN + essay });
  const cut = cardText(page).getByText('The cut starts here');
  await expect(cut).toBeVisible();
  await cardText(page).locator('.added', { hasText: 'history of the shop' }).click();
  await decide(page, 'r');
  await expect(page.getByRole('region', { name: 'What it costs at boot' })).toContainText(`+${VAN.length} characters`);
  await expect(cut).toBeHidden();
  await expect(page.locator('.entry-state')).toHaveText(['Rejected']);
});

test('a change that is pinned while its card is open is passed over', async ({ page, box, open }) => {
  const fleet = await startInbox(
    { page, box, open },
    { 'ops/MEMORY.md': `${MEMORY}\n## Other\n\n${GATE}` },
    { 'ops/MEMORY.md': `${MEMORY}${VAN}\n## Other\n\n${GATE}${ROOF}` },
  );
  await expect(choices(page).first()).toContainText('Accept the card');
  await fleet('pin', 'ops', 'MEMORY.md', 'Facts', '--section');
  await expect(choices(page).first()).toContainText('Accept 1 change');
  await decide(page, 'a');
  await expect(focused(page)).toContainText('The van');
});

test('rewording a long change does not record the rest of it as read', async ({ page, box, open }) => {
  const steps = Array.from({ length: 150 }, (_, at) => `echo step ${at}\n`).join('');
  await startInbox(
    { page, box, open },
    { 'ops/MEMORY.md': MEMORY },
    { 'ops/MEMORY.md': `${MEMORY}\n\`\`\`sh\n${steps}\`\`\`\n` },
  );
  await decide(page, 'e');
  await page.keyboard.type('\nRun it daily.');
  await decide(page, 'ControlOrMeta+Enter');
  await expect(page.getByText('Accepted as you edited it.')).toBeVisible();
  const { stories } = await box.json(['why', 'ops', 'echo step 75'], { cwd: 'fleet' });
  expect(stories[0].decision.how).toBe('bulk');
});

test('a card’s reason is not offered for the next day’s card, and a wiped note is not called accepted', async ({
  page,
  box,
  open,
}) => {
  const diary = Array.from({ length: 12 }, (_, at) => `- Customer ${at} asked about the opening hours.\n`).join('');
  const fleet = await startInbox(
    { page, box, open },
    { 'ops/MEMORY.md': MEMORY, 'ops/memory/2026-03-02.md': diary },
    { 'ops/MEMORY.md': MEMORY + VAN + ROOF, 'ops/memory/2026-03-02.md': '- Quiet.\n' },
  );
  await expect(choices(page).filter({ hasText: 'Record the loss' })).toBeVisible();
  await decide(page, 'a');
  await expect(page.getByText('Recorded in the note.')).toBeVisible();

  await decide(page, 'w');
  await page.keyboard.type('Not about the shop\n');
  await expect(page.getByText('Rejected 2 changes.')).toBeVisible();
  box.edit('ops/MEMORY.md', (text) => `${text}${GATE}- Lunch is at noon.\n`);
  await fleet('pull');
  await expect(cardText(page)).toContainText('Lunch');
  await decide(page, 'w');
  await expect(page.getByLabel('Reason')).toHaveValue('');
});
