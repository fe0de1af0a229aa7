import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyFilePatch, createFilePatch, reversePatch } from '../../../shared/sync/merge/patch.ts';
import { rebase } from '../../../shared/sync/merge/rebase.ts';
import { renderLiveText } from '../../../shared/sync/merge/render-rows.ts';
import { SEEDED, threeTexts } from '../../support/arbitraries.ts';
import { Model } from '../../support/model.ts';

const holds = (check, numRuns = 1_500) =>
  fc.assert(fc.property(threeTexts, check), { ...SEEDED, numRuns: Number(process.env.STEWARD_SEEDS ?? numRuns) });
const SOURCE = 'agents/ops/MEMORY.md';

const linesOf = (text) =>
  text
    .replace('\ufeff', '')
    .split(/\r?\n/)
    .filter((line) => line.trim());

function reported(base, work) {
  const model = new Model({ [SOURCE]: base });
  model.write({ 'MEMORY.md': work });
  return { model, changes: model.report() };
}

test('if the steward made no edit, the workspace keeps every byte', () => {
  holds(({ base, work }) => {
    expect(renderLiveText(rebase(base, work, base))).toBe(work);
  });
});

test('if the agent made no edit, the workspace gets the approved bytes', () => {
  holds(({ base, approved }) => {
    expect(renderLiveText(rebase(base, base, approved))).toBe(approved);
  });
});

test('every line that either side wrote is live or held, and no other line appears', () => {
  holds(({ base, work, approved }) => {
    const merge = rebase(base, work, approved);
    const kept = [
      ...linesOf(renderLiveText(merge)),
      ...merge.rows.flatMap((row) => (row.held ? linesOf(row.text) : [])),
    ];
    const written = [work, approved].flatMap(linesOf);
    expect(kept).toEqual(expect.arrayContaining(written.filter((line) => !linesOf(base).includes(line))));
    expect(written).toEqual(expect.arrayContaining(kept));
  });
});

test('accepting every change changes no byte of the agent’s, and gives the fleet its lines', () => {
  holds(({ base, work }) => {
    const { model, changes } = reported(base, work);
    if (changes.length > 0) model.decide('accept', changes);
    model.settle();
    expect([linesOf(model.fleet[SOURCE]), model.read('MEMORY.md')]).toEqual([linesOf(work), work]);
  }, 500);
});

test('accepting them one by one does the same', () => {
  holds(({ base, work }) => {
    const { model } = reported(base, work);
    for (let changes, left = 40; (changes = model.inbox()).length > 0 && left--;) {
      try {
        model.decide('accept', changes.slice(-1));
      } catch (error) {
        // Among equal lines a change can be impossible to tell from the rest, and the refusal's advice must then work.
        expect(error.message).toContain('cannot be accepted by itself');
        model.decide('accept', changes);
      }
    }
    model.settle();
    expect([linesOf(model.fleet[SOURCE]), model.read('MEMORY.md')]).toEqual([linesOf(work), work]);
  }, 500);
});

test('rejecting every change gives the agent the approved lines, and leaves the fleet’s bytes', () => {
  holds(({ base, work }) => {
    const { model } = reported(base, work);
    for (let changes, left = 20; (changes = model.inbox()).length > 0 && left--;) model.decide('reject', changes);
    model.settle();
    expect([model.fleet[SOURCE], linesOf(model.read('MEMORY.md')), model.inbox()]).toEqual([base, linesOf(base), []]);
  }, 500);
});

test('a patch makes its edit exactly, in both directions', () => {
  holds(({ base, work }) => {
    const patch = createFilePatch('a.md', base, work);
    expect([applyFilePatch(patch, base), applyFilePatch(reversePatch(patch), work)]).toEqual([work, base]);
  });
});
