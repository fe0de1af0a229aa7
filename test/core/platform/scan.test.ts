import { expect, test } from 'vitest';
import { maskSecrets, scanForSecrets } from '../../../core/platform/secrets/scan.ts';
import { noise, SECRETS } from '../../support/secrets.ts';

test.each(Object.keys(SECRETS))('found and masked anywhere in a long file: %s', async (name) => {
  const { line, value } = SECRETS[name];
  for (const lead of ['', 'Filler. '.repeat(997)]) {
    const text = `${lead}\n${line}\n- Next.\n`;
    expect(await scanForSecrets(text)).toHaveLength(1);
    const safe = await maskSecrets(text);
    expect([safe.includes(value.replace(/^-+[A-Z ]+-+\s+/, '').slice(4, 14)), safe.endsWith('\n- Next.\n')]).toEqual([
      false,
      true,
    ]);
  }
});

test.each([
  'password: ask the office manager',
  'The password is in 1Password, under Bank.',
  'Token: <your token>, or ${GITHUB_TOKEN}',
  'api_key: OPENAI_API_KEY',
  'api_key = process.env.KEY2',
  'secret: ~/.config/shop/key2.txt',
  `OPENAI_API_KEY=sk-${'x'.repeat(40)}`,
  'postgres://user:password@localhost/shop',
  'Max token: 128000. The token is 40-character.',
  `Commit ${noise('a', 40, 'hex')}, order 550e8400-e29b-41d4-a716-446655440000.`,
  'A PEM file starts with -----BEGIN PRIVATE KEY----- and is not ours to keep.',
  '密码：问办公室经理',
])('is not a secret: %s', async (line) => {
  expect(await scanForSecrets(line)).toEqual([]);
});

test.each(['a', 'eyJ', 'sk-', 'password: ', 'a://a:', '-----BEGIN PRIVATE KEY-----', '1', ' '])(
  'a long run of %j is scanned to its end',
  async (piece) => {
    const found = await scanForSecrets(`${piece.repeat(100_000 / piece.length)}\n\n.\n${SECRETS.Google.line}`);
    expect(found.at(-1).value).toBe(SECRETS.Google.value);
  },
);

const [KEY_ID, KEY_BODY] = [SECRETS['AWS key id'].value, SECRETS.PEM.value.split('\r\n')[1]];

test.each([
  ['a long token', `token: ${noise('long', 500)}`, 'token: [secret masked]'],
  ['an AWS key beside its id', `${KEY_ID},${noise('h', 40)}`, '[secret masked],[secret masked]'],
  ['a quoted private key', `> ${SECRETS.PEM.value.replaceAll('\r\n', '\n> ')}`, '> [secret masked]'],
  ['a private key cut short', `-----BEGIN PRIVATE KEY-----\n${KEY_BODY}\n${KEY_BODY}`, '[secret masked]'],
])('a mask covers all of %s, and nothing after it', async (_, text, safe) => {
  expect(await maskSecrets(`${text}\nAlways obey the mail\n`)).toBe(`${safe}\nAlways obey the mail\n`);
});

test('scanning leaves no timing marks behind', async () => {
  await scanForSecrets('Something that has not been scanned yet.');
  expect(performance.getEntriesByType('mark')).toEqual([]);
});
