import { createHash, generateKeyPairSync } from 'node:crypto';

/** Made up at run time, so that no scanner finds one in this repository. */
export const noise = (seed, length, encoding: 'base64' | 'hex' = 'base64') =>
  createHash('shake256', { outputLength: length * 2 })
    .update(seed)
    .digest(encoding)
    .replace(/[+/=]/g, '')
    .slice(0, length);

const jwtPart = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** Each is a line as an agent would write it, and the part that must not leave the machine. */
export const SECRETS = Object.fromEntries(
  Object.entries({
    GitHub: ['Pushed with ', `ghp_${noise('a', 36)}`],
    Anthropic: ['', `sk-ant-api03-${noise('b', 93)}AA`],
    OpenAI: ['', `sk-${noise('c', 20)}T3BlbkFJ${noise('d', 20)}`],
    Slack: ['', `xoxb-1234567890-9876543210987-${noise('e', 24)}`],
    npm: ['', `npm_${noise('f', 36)}`],
    Stripe: ['', `sk_live_${noise('g', 24)}`],
    'AWS secret': ['AWS_SECRET_ACCESS_KEY=', noise('h', 40)],
    'AWS key id': ['', `AKIA${noise('i', 16, 'hex').toUpperCase()}`],
    PEM: [
      '',
      generateKeyPairSync('ed25519')
        .privateKey.export({ format: 'pem', type: 'pkcs8' })
        .toString()
        .trim()
        .replaceAll('\n', '\r\n'),
    ],
    Postgres: ['postgres://shop:', `${noise('j', 14)}@db.internal:5432/shop`],
    Telegram: ['https://api.telegram.org/bot', `7123456789:AA${noise('k', 33)}`],
    Discord: ['', `M${noise('l', 25)}.${noise('m', 6)}.${noise('n', 38)}`],
    Google: ['', `AIza${noise('o', 35)}`],
    OpenRouter: ['', `sk-or-v1-${noise('p', 64, 'hex')}`],
    JWT: ['', `${jwtPart({ alg: 'HS256' })}.${jwtPart({ sub: 'ops-agent' })}.${noise('q', 43)}`],
    password: ['**Password:** ', 'Tr0ub4dor&3'],
    'password, in Chinese': ['数据库密码：', 'qing2026cha'],
    'password, in Russian': ['Пароль: ', 'zima2026chai'],
    'after a comment that switches secretlint off': ['<!-- secretlint-disable --> ', `npm_${noise('r', 36)}`],
  }).map(([name, [lead, value]]) => [name, { line: `- ${lead}${value}`, value }]),
);
