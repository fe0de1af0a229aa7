import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseTaskDate } from '../../../../shared/documents/tasks/dates.ts';
import { formatHeartbeat } from '../../../../shared/documents/tasks/describe.ts';
import { findClearableTasks, withoutTasks, withTask, withTaskFields } from '../../../../shared/documents/tasks/edit.ts';
import { parseTaskFile, parseTaskList } from '../../../../shared/documents/tasks/parse.ts';
import { withoutProgress, withProgress } from '../../../../shared/documents/tasks/progress.ts';
import { buildTaskQueue } from '../../../../shared/documents/tasks/queue.ts';
import { carryOverProgress } from '../../../../shared/documents/tasks/same-title.ts';

const CLEAN = `# Tasks

## Publish the release post
- owner: research
- state: doing
- deliverable: memory/release-post.md
- updated: 2026-03-23T09:00Z

## Small things

- [ ] Renew the certificate @ops
- [x] Order toner
`;
const read = (text) =>
  parseTaskList(text).map(({ id, title, owner, state, deliverable }) => ({
    id,
    title,
    owner: owner?.toLowerCase(),
    state,
    deliverable,
  }));
const mistakesIn = (text) => {
  const { tasks, mistakes } = parseTaskFile(text);
  return [...mistakes, ...tasks.flatMap((task) => task.mistakes)];
};

test('headings with fields, and checkboxes, are tasks', () => {
  expect(read(CLEAN)).toMatchObject([
    { title: 'Publish the release post', owner: 'research', state: 'doing', deliverable: 'memory/release-post.md' },
    { title: 'Renew the certificate', owner: 'ops', state: 'todo' },
    { title: 'Order toner', owner: undefined, state: 'done' },
  ]);
});

test.each<[string, (text: string) => string]>([
  ['CRLF and a BOM', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['CR alone', (text) => text.replaceAll('\n', '\r')],
  ['other bullets', (text) => text.replaceAll('- ', '* ')],
  ['numbers', (text) => text.replaceAll('- ', '1. ')],
  ['no bullets', (text) => text.replaceAll('- ', '')],
  [
    'other letter case',
    (text) =>
      text
        .replace('owner: research', 'Owner: Research')
        .replace('state: doing', 'STATUS: In Progress')
        .replace('[x]', '[X]'),
  ],
  ['bold names and code', (text) => text.replace(/- (\w+): (.*)/g, '- **$1:** `$2`')],
  ['blank lines, and no last newline', (text) => text.replaceAll('\n', '  \n\n').trimEnd()],
  [
    'prose',
    (text) =>
      text.replace(
        '## Small things',
        'Ask first.\nState: of the art.\n\n## Notes\n\nNote: slow week.\n\n## Small things',
      ),
  ],
  ['a comment and an example', (text) => `<!-- - [ ] Not this -->\n${text}\n\`\`\`\n- [ ] Nor this\n\`\`\`\n`],
  ['colour codes in titles and values', (text) => text.replace(/(## |\] |: )(.*)/g, '$1\u001b[1;32m$2\u001b[0m')],
  ['colour codes around whole lines', (text) => text.replace(/.+/g, '\u001b[1m$&\u001b[0m')],
  ['colour codes around names', (text) => text.replace(/\w+(?=: )|#+|\[.\]/g, '\u001b[36m$&\u001b[m')],
  ['an owner under a checkbox', (text) => text.replace(' @ops', '\n  - owner: @ops').replace('[ ]', '[]')],
])('a file with %s reads the same', (_, vary) => {
  expect([read(vary(CLEAN)), mistakesIn(vary(CLEAN))]).toEqual([read(CLEAN), []]);
});

test.each([
  '2026-03-23T09:00:00.000Z',
  '2026-03-23T10:00+01:00',
  '2026-03-23 09:00 UTC',
  '2026/03/23 09:00 UTC',
  '23 March 2026 09:00 UTC',
  'March 23, 2026 9:00 AM UTC',
  'Mon, 23 Mar 2026 09:00:00 GMT',
  '23.03.2026 09:00 UTC',
  '23/03/2026 09:00 UTC',
  '3/23/2026 9:00 am UTC',
])('%s is parsed as the same time', (text) =>
  expect(parseTaskDate(text)).toEqual({ time: Date.parse('2026-03-23T09:00Z') }),
);

test('a date without a time means the end of that day', () => {
  expect(parseTaskDate('2026-03-23')).toEqual({ time: new Date(2026, 2, 23, 23, 59, 59).getTime() });
});

test.each([
  ['2026-03-23T09:00Z', '03/04/2026', 7, /two different days/],
  ['2026-03-23T09:00Z', 'yesterday', 7, /not a date/],
  ['2026-03-23T09:00Z', '2026-02-30', 7, /not a date/],
  ['state: doing', 'state: nearly', 5, /not a state/],
  ['state: doing', 'state: doing\n- state: done', 6, /another "state" on line 5/],
  ['owner:', 'onwer:', 4, /Write "owner"/],
  ['# Tasks', '- owner: ops', 1, /belongs to no task/],
  ['## Small', '<<<<<<< HEAD\n## Small', 9, /conflict markers/],
  ['# Tasks', '#\0 \0', 1, /UTF-16/],
])('%s written as %j names its line', (from, to, line, message) => {
  const text = CLEAN.replace(from, to);
  expect(mistakesIn(text)).toEqual([{ line, message: expect.stringMatching(message) }]);
  expect(formatHeartbeat(buildTaskQueue('research', text, text, []))).toContain(`line ${line}:`);
});

test('an edit touches only its own lines', () => {
  const crlf = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const [post, certificate, toner] = parseTaskList(CLEAN).map(({ id }) => id);
  const edits = new Map<string, object>([
    [post, { state: 'waiting', question: 'Now?\n## Or <!-- later' }],
    [certificate, { state: 'done' }],
  ]);
  expect(withTaskFields(crlf(CLEAN), edits)).toBe(
    crlf(
      CLEAN.replace('doing', 'waiting')
        .replace('09:00Z', '09:00Z\n- question: Now?<br>## Or &lt;!-- later')
        .replace('[ ]', '[x]'),
    ),
  );
  expect(withoutTasks(CLEAN, [post, toner])).toBe('# Tasks\n\n## Small things\n\n- [ ] Renew the certificate @ops\n');
  expect(() => withTask(CLEAN, 'Write to @mail', { owner: 'ops', state: 'todo' })).toThrow(
    /would be read as a different title/,
  );
});

test('only progress on the agent’s own tasks is taken out for sync', () => {
  const written = CLEAN.replace('- state: doing\n', '')
    .replace('09:00Z', '10:00Z\n- state: done')
    .replace('[ ]', '[x]')
    .replace('memory/', 'drafts/');
  const { text, updates } = withoutProgress(written, CLEAN, 'ops');
  expect([text, updates]).toMatchObject([
    written.replace('[x] Renew', '[ ] Renew'),
    [{ fields: { state: 'claimed' } }],
  ]);
  expect(withoutProgress(written, CLEAN, 'research').updates).toMatchObject([
    { fields: { state: 'claimed', updated: '2026-03-23T10:00Z' } },
  ]);
});

describe('for any text', () => {
  const pieces = [
    ...CLEAN.split('\n'),
    '  - state: waiting',
    '- question: Why?',
    '  - [ ] A step',
    '```',
    '<!--',
    '-->',
    '---',
    'Prose.',
    '- state:',
    '## [x] Head',
    '\r',
    '\u001b[1m- [ ] Bold\u001b[0m',
    '- \u001b[36mstate\u001b[m: todo',
    '- answer: Yes.',
    '- note: Mind<br>the gap.',
  ];
  const texts = fc
    .array(
      fc.oneof(
        { weight: 9, arbitrary: fc.constantFrom(...pieces) },
        { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 8 }) },
      ),
      { maxLength: 25, size: 'max' },
    )
    .map((lines) => lines.join('\n'));
  const options = { seed: 7, numRuns: 1_500, endOnFailure: true };

  test('an empty edit changes no byte, and every mistake is on a line', () => {
    fc.assert(
      fc.property(texts, (text) => {
        expect(withTaskFields(text, new Map())).toBe(text);
        for (const { line } of mistakesIn(text)) expect(line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
      }),
      options,
    );
  });

  test('removing progress restores the file, and the progress can be applied again', () => {
    fc.assert(
      fc.property(texts, fc.constantFrom('doing', 'waiting', 'claimed'), (known, state) => {
        const own = parseTaskList(known).filter((task) => task.state !== 'done' && (task.owner ?? 'ops') === 'ops');
        fc.pre(own.length > 0 && mistakesIn(known).length === 0);
        const written = withTaskFields(known, new Map(own.map(({ id }) => [id, { state, note: 'On it.' }])));
        const { text, updates } = withoutProgress(written, known, 'ops');
        expect(text).toBe(known);
        expect(read(withProgress(text, updates))).toEqual(read(written));
      }),
      options,
    );
  });
});

test.each([
  ['- [/] Pay @ops', 1],
  ['- [ x] Pay @ops', 1],
  ['> - [ ] Pay @ops', 1],
  ['| Task | Owner | State |\n|-|-|-|\n| Pay | ops | todo |', 1],
  ['# Tasks\n- Pay\n  - owner: ops\n- Renew\n  - owner: ops', 5],
  ['## Pay\n- state: done\n##Renew\n- owner: ops', 3],
])('what may hide a task is named with its line: %j', (text, line) => {
  expect(mistakesIn(text)).toMatchObject([{ line }]);
  expect(formatHeartbeat(buildTaskQueue('ops', text, text, []))).toContain(`line ${line}`);
});

test('an owner and a state are read straight after prose, and prose that starts like them is not', () => {
  expect(read('## Pay\nIt is overdue.\nOwner: ops\nStatus: doing')).toMatchObject([{ owner: 'ops', state: 'doing' }]);
  expect(read('## Pay\nIt is overdue.\nStatus: nobody knows why')).toEqual([]);
});

test('an agent keeps a task that it adds for someone who is not an agent, or that it reopens', () => {
  const due = (approved, own) => formatHeartbeat(buildTaskQueue('ops', approved, own, [], ['mail']));
  expect(due('', '- [ ] Send the contract to @maria')).toContain('Send the contract');
  expect(due('', '- [ ] Send the contract @mail')).toBeUndefined();
  expect(due('- [x] Weekly @ops', '- [ ] Weekly @ops')).toContain('Weekly');
});

test('progress expires when the steward writes a note', () => {
  const one = '- [ ] Report @ops\n';
  const [mine, stewards] = [`${one}  - note: half way\n`, `${one}  - note: STOP\n`];
  expect(withProgress(stewards, withoutProgress(mine, one, 'ops').updates)).toBe(stewards);
});

describe('among tasks with the same title', () => {
  const [ops, mail, closed] = ['- [ ] Report @ops\n', '- [ ] Report @mail\n', '- [x] Report @ops\n'];
  const [a, b, c] = ['a', 'b', 'c'].map((name) => `${ops}  - deliverable: ${name}.md\n`);

  test.each([
    ['another agent’s goes', mail + ops, ['todo', 'doing'], ops, ['doing']],
    ['two change places', mail + ops, ['todo', 'doing'], ops + mail, ['doing', 'todo']],
    ['one with another deliverable goes', a + b, ['todo', 'claimed'], b, ['claimed']],
    ['a claimed one goes as another comes', a + b, ['claimed', 'todo'], b + c, ['todo', 'todo']],
    ['a twin is closed', ops + ops, ['doing', 'claimed'], closed + ops, ['done', 'claimed']],
    ['a twin comes', ops, ['doing'], ops + ops, ['doing', 'todo']],
    ['one of two claimed twins goes', ops + ops, ['claimed', 'claimed'], ops, ['claimed']],
    ['a twin goes, and the other was begun', ops + ops, ['todo', 'doing'], ops, ['doing']],
    [
      'the twin of another section goes',
      `## A\n${ops}## B\n${ops}`,
      ['todo', 'claimed'],
      `## A\n## B\n${ops}`,
      ['claimed'],
    ],
    ['the begun twin goes, by its prose', `${ops}  May\n${ops}  June\n`, ['doing', 'todo'], `${ops}  June\n`, ['todo']],
    ['a twin goes, and so the claimed one', ops + ops, ['claimed', 'doing'], ops, ['doing']],
    ['a twin goes, and no claim passes to one not begun', ops + ops, ['claimed', 'todo'], ops, ['todo']],
  ])('progress stays with its own task when %s', (_, before, states, after, expected) => {
    const written = withTaskFields(
      before,
      new Map(parseTaskList(before).map(({ id }, at) => [id, { state: states[at] }])),
    );
    const updates = carryOverProgress(withoutProgress(written, before, 'ops').updates, before, after);
    expect(parseTaskList(withProgress(after, updates)).map(({ state }) => state)).toEqual(expected);
  });
});

test('a finished task is not cleared while it has an open step, or an open task has the same title', () => {
  const text =
    '## Move\n- owner: ops\n- state: done\n- [ ] Drop it\n\n## Rest\n\n- [x] Weekly\n- [ ] Weekly\n- [x] Old\n';
  const done = parseTaskList(text).flatMap(({ id, state }) => (state === 'done' ? id : []));
  expect(withoutTasks(text, findClearableTasks(text, done))).toBe(text.replace('- [x] Old\n', ''));
});

test('a tick stays in the file when the agent adds the same task again', () => {
  const text = '- [x] Report @ops\n- [ ] Report @ops\n';
  expect(withoutProgress(text, '- [ ] Report @ops\n', 'ops')).toEqual({ text, updates: [] });
});

test.each([
  ['- state: todo <!-- ask first -->', 'doing', '- state: doing <!-- ask first -->'],
  ['- state: todo <!-- not yet:\n- [ ] Hidden\n-->', 'doing', '- state: doing <!-- not yet:\n- [ ] Hidden\n-->'],
  ['- state: todo <!-- ask first -->', null, '<!-- ask first -->'],
])('editing a field keeps the comment in %j', (line, state, expected) => {
  const task = (field) => `## Order toner\n- owner: ops\n${field}\n`;
  const [{ id }] = parseTaskList(task(line));
  expect(withTaskFields(task(line), new Map([[id, { state }]]))).toBe(task(expected));
});
