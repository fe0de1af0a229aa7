import { button, expect, screen, test } from '../support/app.ts';

const needs = (page, text) =>
  page.getByRole('region', { name: 'Needs you' }).getByRole('row').filter({ hasText: text });
const taskRow = (page, title) => page.getByRole('listitem', { name: title });

async function deploy(page) {
  const dialog = page.getByRole('dialog', { name: /Deploy/ });
  await button(dialog, /^Deploy/).click();
  await button(page.getByRole('dialog'), 'Close').click();
}

const expectNoSidewaysScroll = async (page) =>
  expect(
    await page.evaluate(
      () =>
        [document.body, ...document.querySelectorAll('.page, .bar, .rail')].filter(
          (each) => each.scrollWidth > each.clientWidth,
        ).length,
    ),
  ).toBe(0);

for (const [name, viewport] of Object.entries({
  desktop: { width: 1440, height: 860 },
  phone: { width: 390, height: 844 },
})) {
  test(`at a ${name}’s width, the steward clears what needs them, and gives a task`, async ({ page, box, open }) => {
    await page.setViewportSize(viewport);
    await box.demo();
    await open('fleet');
    await expect(needs(page, /./).nth(0)).toContainText(/Task eval fails.*books/);
    await expect(needs(page, /./).nth(1)).toContainText(/Not reachable.*mail.*The agent’s process is running/);
    const agent = (text) => page.getByRole('table', { name: 'Agents' }).getByRole('row').filter({ hasText: text });
    await expect(agent('books')).toContainText(/Unknown.*Task eval fails.*Not reported/);
    await expectNoSidewaysScroll(page);

    await button(needs(page, 'Backlog'), 'Snooze').click();
    await page.getByRole('menuitem', { name: 'For a day' }).click();
    await expect(page.getByText('1 snoozed')).toBeVisible();

    await button(needs(page, 'It passed until deployment 2'), 'Roll back…').click();
    await expect(page.getByRole('dialog')).toContainText('The auditor comes');
    await button(page, 'Roll back, then deploy…').click();
    await deploy(page);
    await expect(agent('books')).toContainText('All pass');

    await button(needs(page, 'before June'), 'Answer…').click();
    await page.getByLabel('Your answer').fill('Yes, <b>all</b> of them.');
    await button(page, 'Answer, then deploy…').click();
    await deploy(page);
    await expect(needs(page, 'before June')).toHaveCount(0);
    expect((await box.run(['heartbeat'], { cwd: 'fleet/machines/ops/workspace' })).stdout).toContain(
      'answered: Yes, <b>all</b> of them.',
    );

    await button(agent('ops'), /^ops/).click();
    await expect(page.getByRole('region', { name: 'Trends' })).toContainText(/3\.85.*67%/);
    await expectNoSidewaysScroll(page);

    await screen(page, 'Tasks');
    await button(taskRow(page, 'Renew the staging certificate'), 'Confirm').click();
    await expect(page.getByRole('region', { name: 'Done' })).toContainText('Renew the staging certificate');
    await taskRow(page, 'Chase the unpaid').getByLabel('Owner').selectOption('mail');
    await expect(taskRow(page, 'Chase the unpaid')).toContainText(/To do.*Not deployed/);
    await button(page, 'Add a task').click();
    await page.getByLabel('Title').fill('Count the stock');
    await page.getByRole('dialog').getByLabel('Owner').selectOption('ops');
    await button(page, 'Add').click();
    await button(page, 'Deploy them…').click();
    await deploy(page);
    await expectNoSidewaysScroll(page);

    box.edit('fleet/machines/ops/workspace/tasks/ACTIVE.md', (text) =>
      text.replace(/(Count the stock[^]*)todo/, '$1doing'),
    );
    await button(page, /Checked/).click();
    await expect(taskRow(page, 'Count the stock')).toContainText('Doing');
  });
}

test('an eval is written in the app, and its failure appears automatically, with one notification', async ({
  page,
  box,
  open,
}) => {
  await page.addInitScript(() => {
    const shown = (window.shown = []);
    // Headless Chromium has no desktop to show one on.
    window.Notification = class extends EventTarget {
      static permission = 'granted';
      constructor(_, { body }) {
        super();
        shown.push(body);
        window.latest = this;
      }
    };
  });
  await box.demo();
  await open('fleet');
  await button(page, '5 evals').click();
  await button(page, 'Add an eval').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Keeps a log');
  await page.getByLabel('Kind').selectOption('Command');
  await page.getByLabel('The command').fill('cat log | grep x');
  await button(page.getByRole('group', { name: 'Agents' }), 'research').click();
  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText('does not run in a shell');
  await page.getByLabel('The command').fill('cat "the log"');
  await button(page, 'Save').click();
  await expect(button(page, 'research: not deployed')).toBeVisible();
  expect(box.read('fleet/steward.yaml')).toContain(
    '- name: Keeps a log\n    rank: health\n    agents: [ research ]\n    run: [ cat, the log ]',
  );

  await button(page, 'Deploy…').click();
  await deploy(page);
  await button(page, 'research: fails').click();
  await expect(page.getByRole('region', { name: 'Evals' })).toContainText(/cat exited with 1.*No such file/);
  for (let times = 0; times < 2; times++) await button(page, /Checked/).click();
  await expect.poll(() => page.evaluate(() => window.shown.slice(1))).toEqual(['research: Health eval fails']);

  await page.evaluate(() => window.latest.dispatchEvent(new Event('click')));
  await expect(page.getByRole('region', { name: 'Needs you' })).toBeVisible();
  await button(page, 'Alerts…').click();
  await page.getByLabel('cost in 24 hours').fill('3');
  await button(page, 'Save').click();
  await button(page, /Show \d more/).click();
  await expect(needs(page, 'High cost')).toContainText('3.85');
});

test('an open dialog closes when another fleet is opened', async ({ page, box, open }) => {
  await box.demo();
  await open('fleet');
  await button(page, 'Alerts…').click();
  await page.evaluate(() => (location.hash = '#/fleet'));
  await button(page, /Northwind fleet/).click();
  await expect(page.getByRole('table', { name: 'Agents' })).toBeVisible();
  await expect(page.getByRole('dialog')).toHaveCount(0);
});
