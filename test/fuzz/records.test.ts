// constraints.md and the tasks file, with arbitrary content.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StewardError } from '../../shared/base/errors.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { EMPTY_CONSTRAINT, toBaseConstraint } from '../../shared/documents/constraints/constraint.ts';
import { withConstraint, withoutConstraint } from '../../shared/documents/constraints/edit.ts';
import { parseConstraints } from '../../shared/documents/constraints/parse.ts';
import { validateConstraints } from '../../shared/documents/preflight/validate-constraints.ts';
import { withoutTasks, withTask, withTaskFields } from '../../shared/documents/tasks/edit.ts';
import { parseTaskFile, parseTaskList } from '../../shared/documents/tasks/parse.ts';
import { withoutProgress } from '../../shared/documents/tasks/progress.ts';
import { buildTaskQueue } from '../../shared/documents/tasks/queue.ts';
import { lineCountOf, outcomeOf, runs, textOf } from '../support/hostile.ts';

const MARKS = ['\n', '\n\n', ' ', 'a', 'b', '`', '\n```', '<!--', '-->', '\n---\n', '**', ',', ':', '#', '"', '\\'];
const fields = (...names) => names.map((name) => `\n- ${name}`);

const constraints = textOf([
  ...MARKS,
  ...fields('severity: warn', 'severity:', 'agents: ops', 'command: rm', 'path: a', 'path:', 'pattern: (', 'comand: a'),
  ...fields('catches: rm a', 'ignores: `ls`', 'reason: so', 'plain'),
  '\n## One',
  '\n## Two',
  '\n### ',
  '# Title',
  '\n  - b',
  '\n===',
  '{',
  '}',
]);
const tasks = textOf([
  ...MARKS,
  ...fields('owner: ops', 'state: doing', 'state: done', 'state:', 'updated: 2026-03-23', 'updated: 1/2/', 'note: a'),
  ...fields('stat: a', '[ ] One', '[x] Two', '[]'),
  '\n## One',
  '\n## [ ] Two',
  '\n  - [ ] Step',
  '\nstatus: wip',
  ' @ops',
]);

const outOfBounds = (text, found) => found.filter(({ line }) => !(line >= 1 && line <= lineCountOf(text)));

test('every constraint and every problem is on a line of the file', () => {
  fc.assert(
    fc.property(constraints, (text) => {
      const checks = validateConstraints(text);
      expect(outOfBounds(text, [...checks.constraints, ...checks.faults])).toEqual([]);
    }),
    runs(300),
  );
});

test('saving a valid constraint unchanged changes no byte', () => {
  fc.assert(
    fc.property(constraints, (text) => {
      for (const each of parseConstraints(text).filter(({ mistakes }) => mistakes.length === 0)) {
        const saved = outcomeOf(() => withConstraint(text, each, each.line));
        if (typeof saved === 'string' && !/\s\s|[^\S ]/.test(each.title)) expect(saved).toBe(text);
      }
    }),
    runs(200),
  );
});

test('adding, rewriting or removing a constraint does not change what the others enforce', () => {
  const draft = { ...EMPTY_CONSTRAINT, title: 'New', reason: 'Because.', command: ['dropdb'] };
  const enforced = (all) =>
    all.filter(({ command }) => command.length > 0).map((each) => toBaseConstraint(each).command);
  fc.assert(
    fc.property(constraints, fc.nat(), (text, pick) => {
      const before = parseConstraints(text);
      const old = before[pick % (before.length + 1)];
      const others = enforced(before.filter((each) => each !== old));
      const edited = outcomeOf(() => withConstraint(text, draft, old?.line));
      if (!(edited instanceof StewardError)) {
        expect(parseConstraints(edited)).toContainEqual(expect.objectContaining({ title: 'New', command: ['dropdb'] }));
        expect(enforced(parseConstraints(edited).filter(({ title }) => title !== 'New'))).toEqual(others);
      }
      const removed = old && outcomeOf(() => withoutConstraint(text, old.line));
      if (typeof removed === 'string') expect(enforced(parseConstraints(removed))).toEqual(others);
    }),
    runs(200),
  );
});

test('a removal that would split a pair of code fences is refused', () => {
  expect(() => withoutConstraint('```\n\n## Only shown\n- command: rm\n```\n', 1)).toThrow(
    'would change how the other constraints are read',
  );
});

test('every task has its own line and id, however the agent has edited the file', () => {
  fc.assert(
    fc.property(tasks, tasks, (known, added) => {
      const text = known + added;
      const found = parseTaskList(text);
      const { updates } = withoutProgress(text, known, 'ops');
      const progress = updates.map((step) => ({ ...step, time: '2026-03-23T09:00:00Z' }));
      expect(outOfBounds(text, [...found, ...buildTaskQueue('ops', known, text, progress).mistakes])).toEqual([]);
      expect(new Set(found.map(({ id }) => id)).size).toBe(found.length);
    }),
    runs(200),
  );
});

test('a task that is added is read back, and leaves the others as they were', () => {
  fc.assert(
    fc.property(tasks, textOf(MARKS, 4), (text, note) => {
      const added = outcomeOf(() => withTask(text, 'New', { state: 'todo', owner: 'ops', note }));
      fc.pre(typeof added === 'string');
      expect(parseTaskList(added)).toEqual([
        ...parseTaskList(text),
        expect.objectContaining({ title: 'New', owner: 'ops' }),
      ]);
      expect(parseTaskList(withoutTasks(added, [parseTaskList(added).at(-1).id]))).toEqual(parseTaskList(text));
    }),
    runs(200),
  );
});

test.each(['\n', '\r\n', '\r'])('a file with a line too many is not read, and no edit harms it (%j)', (ending) => {
  const text = `\ufeff- [ ] One${ending.repeat(LIMITS.recordLines)}`;
  expect(parseTaskList(text)).toHaveLength(1);
  const long = text + ending;
  expect(parseTaskFile(long)).toMatchObject({ tasks: [], mistakes: [{ line: 50_001 }] });
  expect(withTaskFields(long, new Map())).toBe(long);
  expect(() => withTask(long, 'New', { state: 'todo' })).toThrow('too long');
  expect(() => withConstraint(long, { ...EMPTY_CONSTRAINT, title: 'New' })).toThrow('too long');
});
