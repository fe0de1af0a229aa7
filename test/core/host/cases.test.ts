// The conformance run's cases, without the runtimes.
import { expect, test } from 'vitest';
import { writeCase } from '../../../conformance/case.ts';
import { GENERATORS } from '../../../conformance/generators.ts';
import { SeededRandom } from '../../../conformance/random.ts';
import { randomTextOfSize } from '../../../conformance/text.ts';
import { encodeText } from '../../../core/platform/disk/codec.ts';
import { isCutOrDropped } from '../../../shared/runtimes/common/boot/boot.ts';
import { LAUNCHES } from '../../../shared/runtimes/launches.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { World } from '../../support/world.ts';

test('every runtime that can be booted has cases', () => {
  expect([...GENERATORS.keys()].toSorted()).toEqual([...LAUNCHES.keys()].toSorted());
});

test('a text made to a size has exactly that size on disk, or once decoded', () => {
  for (let size = 0; size < 600; size += 7) {
    const dice = new SeededRandom(`size ${size}`);
    expect(encodeText(randomTextOfSize(dice, size, 'bytes'))).toHaveLength(size);
    expect(encodeText(randomTextOfSize(dice, size, 'characters')).toString()).toHaveLength(size);
  }
});

test.each([...GENERATORS])(
  'the cases of %s are determined by the seed, and reach its limits',
  async (runtime, generator) => {
    const profile = getProfile(runtime);
    const world = new World();
    let cuts = 0;
    for (let turn = 0; turn < 12; turn++) {
      const make = (seed) => generator.make(new SeededRandom(`${seed}:${turn}`), turn, profile);
      const made = make('one');
      expect(make('one')).toEqual(made);
      expect(make('two')).not.toEqual(made);

      const [folder, ...flags] = writeCase(made, profile, world.path(String(turn)));
      const named = flags.flatMap((flag, at) => (at % 2 === 0 ? [[flag.slice(2), flags[at + 1]]] : []));
      const boot = await world.call('boot.preview', { folder, runtime, ...Object.fromEntries(named) });
      if (generator.limit?.isReached(boot.prompt) ?? boot.files.some(isCutOrDropped)) cuts += 1;
    }
    expect(cuts).toBeGreaterThan(0);
  },
);
