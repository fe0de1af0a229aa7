import fs from 'node:fs';
import { button, expect, screen } from './app.ts';

export const tree = (page) => page.getByRole('navigation', { name: 'Cards' });
export const cardText = (page) => page.getByRole('region', { name: 'The changes' });
export const focused = (page) => cardText(page).locator('[aria-current]');
export const choices = (page) => page.locator('.card-footer .choices').getByRole('button');

export async function openCard(page, agent, path) {
  await tree(page).getByRole('list', { name: agent, exact: true }).getByRole('button', { name: path }).click();
  await expect(page.locator('.card-bar')).toContainText(`${agent} /${path}`);
  await expect(cardText(page)).toHaveAttribute('aria-busy', 'false');
}

/** Takes the time for a look at the screen. The inbox ignores a decision that comes sooner. */
export const look = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 450))));

export async function decide(page, key) {
  await look(page);
  await page.keyboard.press(key);
}

/** Delays the core's answers to a command until the returned function is called. */
export async function holdBack(page, command) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/api/${command}`, (route) => released.then(() => route.continue()));
  return release;
}

/** Opens the inbox of a fleet of linked agents, which were added with `approved` and have then written `written`. */
export async function startInbox({ page, box, open }, approved, written) {
  const fleet = (...args) => box.json(args, { cwd: 'fleet' });
  await box.json(['init', 'fleet']);
  box.write(approved);
  for (const name of new Set(Object.keys(approved).map((file) => file.split('/')[0])))
    await fleet('add', name, '--from', box.path(name), '--runtime', 'openclaw@2026.3.22', '--link');
  await fleet('deploy');
  box.write(written);
  await fleet('pull');
  await open('fleet');
  await screen(page, 'Inbox');
  await expect(button(page, /^Checked/)).toBeVisible();
  await expect(cardText(page)).toHaveAttribute('aria-busy', 'false');
  return fleet;
}

/** How each of an agent's accepted lines is recorded: as read, or as taken in bulk. */
export function readMethods(box, agent) {
  const folder = `fleet/.steward/agents/${agent}/decisions`;
  const records = fs.readdirSync(box.path(folder)).map((name) => JSON.parse(box.read(`${folder}/${name}`)));
  const changes = records.filter(({ action }) => action === 'accept').flatMap((record) => record.changes);
  return Object.fromEntries(changes.flatMap(({ added, how }) => added.map((line) => [line, how])));
}
