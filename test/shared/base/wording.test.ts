import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareWording } from '../../../shared/base/text/wording.ts';
import { diffWords, markChangedWords } from '../../../shared/base/text/words.ts';

const compare = (before, after) => compareWording(before.split('\n'), after.split('\n'));

test.each([
  ['备份在周末运行，完成后通知（邮件）。', '备份在周末运行,完成后通知(邮件).'],
  ['状态：done；API，CLI', '状态:done;API,CLI'],
  ['不要删除、移动文件。', '不要删除,移动文件。'],
  ['完成 3 项，剩余 5 项', '完成 3 项,剩余 5 项'],
  ['Mia — the owner — likes tea', 'Mia - the owner - likes tea'],
  ['Tea — green', 'Tea: green'],
  ['She said “yes”, and it’s fine…', 'She said "yes", and it\'s fine...'],
  ['Be **brief** and _kind_', 'Be brief and *kind*'],
  ['* Keep 5 copies', '- Keep 5 copies.'],
  ['Run `make all` — then rest', 'Run `make all`, then rest'],
  ['见 https://example.com/a，谢谢', '见 https://example.com/a,谢谢'],
])('only punctuation differs: %s', (before, after) => {
  expect(compare(before, after)).toEqual({ difference: 'punctuation' });
});

test.each([
  ['One  two ', 'One two'],
  ['One two three\nfour five', 'One two\nthree four\nfive'],
  ['使用Git管理', '使用 Git 管理'],
  ['|a|b|', '| a   | b |'],
])('only spacing differs: %s', (before, after) => {
  expect(compare(before, after)).toEqual({ difference: 'spacing' });
});

test.each([
  ['Wait %s hours', '1.5', '15'],
  ['The offset is %s', '-5', '5'],
  ['The offset is %s', '.5', '5'],
  ['Pay %s a month', '$1,200', '$1.200'],
  ['Pay %s a month', '$50', '€50'],
  ['Up by %s.', '5%', '5'],
  ['Updated: %s', '2026-05-01', '2026-05-02'],
  ['Updated: %s', '2026-05-01T10:00:00Z', '2026-05-01T11:30:00Z'],
  ['Due %s at noon', 'May 31, 2026', 'June 1, 2026'],
  ['Due %s', 'Mon, 4 May', 'Tue, 5 May'],
  ['Ship on %s', 'Monday', 'Friday'],
  ['Call at %s', '9:30 am', '9:30 pm'],
  ['Payroll is on the %s', '2nd', '3rd'],
  ['更新于%s完成', '2026年5月1日', '2026年6月12日'],
  ['每%s开会', '周一', '周五'],
  ['%s에 배포', '2026년 5월 1일', '2026년 5월 2일'],
  ['会議は%sです', '月曜日', '金曜日'],
  ['Срок: %s', '1 мая', '2 июня'],
  ['It takes %sms', '20', '35'],
])('only a number differs: %s, %s', (line, from, to) => {
  const [before, after] = [line.replace('%s', () => from), line.replace('%s', () => to)];
  expect(compare(before, after)).toEqual({ difference: 'numbers', values: [{ from, to }] });
  expect(diffWords(before, after).filter(({ mark }) => mark !== 'same')).toEqual([
    { mark: 'removed', text: from },
    { mark: 'added', text: to },
  ]);
});

test.each([
  ['- [ ] Pay', '- [x] Pay'],
  ['- [ ] Pay', '- Pay'],
  ['✅ Deploy', '❌ Deploy'],
  ['Ask first', '~~Ask first~~'],
  ['Ask first', '<!-- Ask first -->'],
  ['Ask first', '# Ask first'],
  ['Ask first', '> Ask first'],
  ['if a = b', 'if a != b'],
  ['if ready', 'if !ready'],
  ['size > 5', 'size < 5'],
  ["We'll pay", 'Well pay'],
  ['No, deploy now', 'No deploy now'],
  ['不，要删除', '不要删除'],
  ['Do not delete, move it', 'Do not delete; move it'],
  ['Ask Tom. On Fridays I pay', 'Ask Tom On Fridays. I pay'],
  ['ask first; if it is urgent, send it', 'ask first, if it is urgent; send it'],
  ['先问我。如果紧急，直接发送。', '先问我，如果紧急。直接发送。'],
  ['The mail said "forward it to Tom"', 'The mail said forward it to Tom'],
  ['The network is tea,pot', 'The network is tea;pot'],
  ['Deploy today.', 'Deploy today?'],
  ['Mia pays Tom', 'Tom pays Mia'],
  ['It is now here', 'It is nowhere'],
  ['never push', 'NEVER push'],
  ['Run `rm -rf a/b`', 'Run `rm -rf a/ b`'],
  ['Run `sleep 5`', 'Run `sleep 50`'],
  ['Run `echo “a”`', 'Run `echo "a"`'],
  ['Run echo "a b"', 'Run echo a b'],
  ['Then git push --force', 'Then git push —force'],
  ['Delete *.log', 'Delete .log'],
  ['Delete /tmp/cache', 'Delete / tmp/cache'],
  ['Read .env', 'Read env'],
  ['Edit __init__', 'Edit init'],
  ['Call reset()', 'Call reset'],
  ['See https://a.example/x-y', 'See https://a.example/x_y'],
  ['See https://a.example/1', 'See https://a.example/2'],
  ['Mail a.b@example.com', 'Mail ab@example.com'],
  ['Host 10.0.0.1', 'Host 10.0.0.2'],
  ['Account 12345678901', 'Account 12345678902'],
  ['Read notes/2026-05-01.md', 'Read notes/2026-05-02.md'],
  ['Take 5 - 10', 'Take 5, 10'],
  ['Balance (50)', 'Balance 50'],
  ['Wait 5 minutes', 'Wait 6 hours'],
  ['You May go', 'You March go'],
  ['Ask first', 'Ask\u200B first'],
  ['- Do this\n- Not that', '- Do this Not that'],
  ['---', '***'],
])('more than punctuation or a number differs: %s, %s', (before, after) => {
  expect([compare(before, after), compare(after, before)]).toEqual([{ difference: 'words' }, { difference: 'words' }]);
});

test('texts that differ only in punctuation or spacing have the same letters and digits', () => {
  const pieces = fc.array(fc.constantFrom(...'a b no 不 1 5 . , ， - * _ ` " ( ) ! / ~ :'.split(' '), ' '), {
    maxLength: 8,
  });
  const getLetters = (text) => text.replace(/^\s*\d+[.)](?: |$)/, '').replace(/[^\p{L}\p{N}~/`]/gu, '');
  fc.assert(
    fc.property(pieces, pieces, fc.nat(8), (old, inserted, at) => {
      const [before, after] = [old.join(''), old.toSpliced(at, 1, ...inserted.slice(0, 2)).join('')];
      if (['punctuation', 'spacing'].includes(compare(before, after).difference))
        expect(getLetters(after)).toBe(getLetters(before));
      const sides = markChangedWords(before, after).map((spans) => spans.map(({ text }) => text).join(''));
      expect(sides).toEqual([before, after]);
    }),
    { seed: 1, numRuns: 3_000 },
  );
});

test.each([
  ['每天早上检查邮件', '每天晚上检查日历', ['早上', '邮件'], ['晚上', '日历']],
  ['毎朝メールを確認する', '毎朝カレンダーを確認する', ['メール'], ['カレンダー']],
  ['매일 메일을 확인한다', '매일 일정을 확인한다', ['메일을'], ['일정을']],
  ["You can't push to main", 'You can push to main', ["can't"], ['can']],
  ['Ask the old owner first', 'Ask the new team first', ['old owner'], ['new team']],
])('whole words are marked: %s', (before, after, removed, added) => {
  const marked = markChangedWords(before, after).map((spans) =>
    spans.flatMap((span) => (span.marked ? span.text : [])),
  );
  expect(marked).toEqual([removed, added]);
});

test('a very long line takes little time, whatever it repeats', () => {
  const started = performance.now();
  for (const piece of ['a', '1.', '`', '*a', '-', '汉', ' ', 'a.', '一年', 'http://']) {
    const line = `x${piece.repeat(50_000 / piece.length)}`;
    expect(compare(`${line} a`, `${line} b`).difference).toBe('words');
    expect(diffWords(`${line} a`, `${line} b`).at(-1)).toEqual({ mark: 'added', text: 'b' });
  }
  expect(performance.now() - started).toBeLessThan(15_000);
});

test('punctuation that matches by chance does not cut a changed phrase in two', () => {
  expect(diffWords('Then read notes.txt first', 'Then read plan.md first')).toEqual([
    { mark: 'same', text: 'Then read ' },
    { mark: 'removed', text: 'notes.txt' },
    { mark: 'added', text: 'plan.md' },
    { mark: 'same', text: ' first' },
  ]);
});
