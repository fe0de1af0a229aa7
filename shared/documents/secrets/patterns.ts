// Patterns for secrets that secretlint's recommended rules miss. The secret is the last matched group, or else the whole match.

const SECRET_LABELS =
  'pass(?:word|phrase|wd)|pwd|secret|token|(?:api|access|private|secret)[ _-]?key|密码|密碼|密钥|密鑰|令牌|пароль|токен';

export const SECRET_PATTERNS: readonly (readonly [kind: string, pattern: RegExp])[] = [
  ['a Telegram bot token', /(?<!\d)\d{8,10}:[\w-]{35}(?![\w-])/dg],
  ['a Discord token', /(?<![\w-])[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}/dg],
  ['a Discord webhook', /discord(?:app)?\.com\/api\/webhooks\/\d{15,22}\/([\w-]{60,80})/dg],
  ['a Google key', /(?<![\w-])(?:AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{40,2000})/dg],
  ['an OpenRouter key', /sk-or-v1-[\da-f]{64}/dg],
  ['a JSON web token', /(?<![\w-])eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{16,2000}/dg],
  ['an AWS key id', /(?<![A-Z\d])(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Z\d])/dg],
  [
    'an API key',
    /(?<![\w-])(?:sk|xai|pplx|tvly|gh[opsu]|xox[abp])[-_](?=[\w-]{0,200}\d)(?=[\w-]{0,200}[A-Za-z\d]{20})[\w-]{24,300}/dg,
  ],
  [
    'an AWS secret key',
    /(?:AKIA|ASIA)[A-Z\d]{16}[^]{1,200}?(?<![\w+/])((?=[^\sa-z]{0,39}[a-z])(?=[^\sA-Z]{0,39}[A-Z])[A-Za-z\d+/]{40})(?![\w+/])/dg,
  ],
  // A truncated key ends at its last line of base64, so that its mask hides no other text.
  [
    'a private key',
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[^]){0,200}?[A-Za-z\d+/]{40}(?:(?:(?!-----)[^]){0,12000}-----END[A-Z ]{0,40}-----|[A-Za-z\d+/=]*(?:(?:[\s>]|\\[rn]){1,20}[A-Za-z\d+/=]{16,}){0,200})/dg,
  ],
  ['a bearer token', /\bBearer ((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{20,2000})/dg],
  ['a password in a URL', /[a-z]:\/\/[^\s:/@]{0,80}:([^\s/@]{4,200})@/dg],
];

/** A value that is labelled as a password, a token or similar. The caller decides whether it also looks like one. */
export const LABELLED_SECRET = new RegExp(
  `(?:${SECRET_LABELS})["'*\`]{0,3} {0,3}(?:[:=：]|is\\b:?|是|[—–])[ \\t*]{0,5}(?:["'\`]([^\\n"'\`]{6,200})["'\`]|([!#-&(-_a-~]{6,200}))`,
  'dgiu',
);
