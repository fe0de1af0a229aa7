import { expect, test } from 'vitest';
import { maskPasswords } from '../../../../shared/documents/secrets/command-line.ts';

test.each([
  'PGPASSWORD=% dropdb shop',
  'mysql -u root -p% shop',
  'mysql --password % shop',
  'deploy --api-key=% now',
  'sshpass -p % ssh db',
  'redis-cli -h prod -a % flushall',
  'docker login -u me -p % hub',
  'curl -u admin:% https://example.com',
  'curl -H "Authorization: Bearer %" https://example.com',
  'psql postgres://me:%@db/shop',
  'psql -c "ALTER USER me PASSWORD %"',
])('only the password is masked in %s', (line) => {
  const password = line.includes('ALTER') ? "'horse'" : 'horse';
  expect(maskPasswords(line.replace('%', password))).toBe(line.replace('%', '[secret masked]'));
});

test.each(['ssh -p 22 db', 'mkdir -p keys', 'mysql -p shop', 'psql -p 5432 -U me', 'git push -u origin main'])(
  '%s is unchanged',
  (line) => {
    expect(maskPasswords(line)).toBe(line);
  },
);
