// The short formats: invitations, the ledger, status reports and an eval's command. Also token counting.
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseStatusJson } from '../../core/agent/status/record.ts';
import { createInvitationToken, parseInvitationToken } from '../../core/protocol/token.ts';
import { StewardError } from '../../shared/base/errors.ts';
import { shortHash } from '../../shared/base/text/hash.ts';
import { estimateTokens } from '../../shared/base/text/tokens.ts';
import { parseCommandLine } from '../../shared/documents/evals/arguments.ts';
import {
  EMPTY_CHAIN_HEAD,
  isChainValid,
  parseLedgerEvents,
  splitLedgerLines,
  verifyChain,
} from '../../shared/documents/ledger/chain.ts';
import {
  EMPTY_STATUS,
  parseStatusReport,
  reportedStatusSchema,
  statusReportShape,
  withStatusReport,
} from '../../shared/documents/status/status.ts';
import { outcomeOf, runs, textOf } from '../support/hostile.ts';

const NOW = new Date('2026-03-23T09:00:00Z');
const anyText = fc.string({ unit: 'binary', maxLength: 20 });
/** An object with its own `toString` cannot be made a number or a string. */
const anyJson = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1, valueOf: 1 }));

const splice = fc.record({ at: fc.nat(), gone: fc.nat(3), added: textOf('aA1.\n\t"{}'.split(''), 2) });
function spliced(text, { at, gone, added }) {
  const from = at % (text.length + 1);
  return text.slice(0, from) + added + text.slice(from + gone);
}

test('an invitation is parsed however it is wrapped, and a damaged one is never parsed as a different one', () => {
  const invitations = fc.record({
    remote: fc.string({ unit: 'binary', minLength: 1 }),
    agent: fc.constantFrom('ops', 'A_b-9'),
    stewardKey: fc.constant('A'.repeat(43)),
  });
  fc.assert(
    fc.property(invitations, splice, (invitation, damage) => {
      const token = createInvitationToken(invitation);
      expect(parseInvitationToken(spliced(token, { ...damage, gone: 0, added: '\r\n ' }))).toEqual(invitation);
      const read = outcomeOf(() => parseInvitationToken(spliced(token, damage)));
      if (!(read instanceof StewardError)) expect(read).toEqual(invitation);
    }),
    runs(200),
  );
});

test('other data with a correct checksum is not accepted as an invitation', () => {
  fc.assert(
    fc.property(fc.oneof(anyText, fc.json({ maxDepth: 2 })), (text) => {
      const body = Buffer.from(text).toString('base64url');
      expect(() => parseInvitationToken(`steward1.${body}.${shortHash(body)}`)).toThrow('does not name a remote');
    }),
    runs(200),
  );
});

const hashOf = (text) => createHash('sha256').update(text, 'utf16le').digest('base64url');
const signing = { hashOf, isSigned: (json, signature) => signature === hashOf(`key${json}`) };
const signed = (entry) => `${JSON.stringify(entry)}\t${hashOf(`key${JSON.stringify(entry)}`)}`;

function chainOf(length) {
  const lines = [];
  for (let seq = 1; seq <= length; seq++) {
    const prev = seq === 1 ? '' : hashOf(lines.at(-1));
    lines.push(signed({ seq, prev, time: NOW, event: { kind: 'deployment', number: seq } }));
  }
  return lines.map((line) => `${line}\n`).join('');
}

test('any change to entries that were already seen makes a ledger invalid', () => {
  const chain = chainOf(4);
  const { head, verdict } = verifyChain(chain, signing, EMPTY_CHAIN_HEAD);
  expect(verdict).toBe('intact');
  fc.assert(
    fc.property(splice, (damage) => {
      const text = spliced(chain, damage);
      fc.pre(!text.startsWith(chain));
      expect(isChainValid(verifyChain(text, signing, head))).toBe(false);
      expect(parseLedgerEvents(splitLedgerLines(text)).length).toBeLessThanOrEqual(4);
    }),
    runs(300),
  );
});

test('checking a ledger gives a result for anything that a machine signs', () => {
  fc.assert(
    fc.property(fc.oneof(anyJson, fc.record({ seq: anyJson, prev: anyJson, event: anyJson })), (entry) => {
      const text = `${chainOf(2)}${signed(entry)}\n`;
      expect(['forked', 'shortened']).toContain(verifyChain(text, signing, EMPTY_CHAIN_HEAD).verdict);
      expect(parseLedgerEvents(splitLedgerLines(text))).toHaveLength(2);
    }),
    runs(200),
  );
});

test('a status report is refused, or makes a status that can be stored and read again', () => {
  const oldest = fc.oneof(
    anyJson,
    fc.double(),
    textOf(['2026-03-23', '9999-99-99', 'T09:00Z', '13', '.', 'h', '-'], 3),
  );
  const value = fc.oneof(
    anyJson,
    anyText,
    fc.nat(),
    fc.record({ oldest }),
    fc.array(fc.record({ name: anyText, ok: fc.boolean() })),
  );
  const reports = fc.oneof(
    anyJson,
    fc.record({ inbox: fc.record({ oldest }) }),
    fc.dictionary(fc.constantFrom(...Object.keys(statusReportShape), '__proto__'), value, { maxKeys: 2 }),
  );
  fc.assert(
    fc.property(reports, fc.option(splice, { freq: 2 }), (report, damage) => {
      const text = damage ? spliced(JSON.stringify(report), damage) : JSON.stringify(report);
      const status = outcomeOf(() =>
        withStatusReport(EMPTY_STATUS, parseStatusReport(parseStatusJson(text), NOW), NOW),
      );
      if (!(status instanceof StewardError))
        expect(reportedStatusSchema.safeParse(JSON.parse(JSON.stringify(status))).error).toBeUndefined();
    }),
    runs(400),
  );
});

const shellText = textOf('ab \'"\\|$;<~/\n'.split(''), 10);

test('an eval’s arguments are read back from quotes, and any other line is read or refused', () => {
  fc.assert(
    fc.property(fc.array(shellText, { maxLength: 4 }), shellText, (words, line) => {
      expect(parseCommandLine(words.map((word) => `"${word.replace(/["\\]/g, '\\$&')}"`).join(' '))).toEqual(words);
      expect(parseCommandLine(words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' '))).toEqual(words);
      const read = outcomeOf(() => parseCommandLine(line));
      if (Array.isArray(read)) expect(read.join('').length).toBeLessThanOrEqual(line.length);
    }),
    runs(300),
  );
});

test('a text has at most a token for each character, and none only if it is blank', () => {
  fc.assert(
    fc.property(fc.oneof(anyText, textOf(['word', ' ', '\n', '12', '记忆', 'é', '\u0301', '**'])), (text) => {
      expect(estimateTokens(text)).toBeLessThanOrEqual(text.length);
      expect(estimateTokens(text)).toBeGreaterThanOrEqual(text.trim() === '' ? 0 : 1);
    }),
    runs(300),
  );
});
