import { afterEach, expect, test, vi } from 'vitest';
import { Placement } from '../../shared/sync/placement.ts';
import { Model } from '../support/model.ts';
import { RealFleet } from './real-fleet.ts';
import { SCENARIOS } from './scenarios.ts';
import { simulate } from './simulate.ts';

const inMemory = (files, runtimes) => new Model(files, runtimes);

/** Each seed that fails, with the promise that it broke. */
async function failures(makeFleet, scenario, seeds) {
  const found = [];
  for (let seed = 1; seed <= seeds; seed++)
    await simulate(makeFleet, SCENARIOS[scenario], seed).catch((error) => found.push(`${seed}: ${error.message}`));
  return found;
}

afterEach(() => vi.restoreAllMocks());

test.each(Object.keys(SCENARIOS))('seeded histories of a steward and two agents: %s', async (scenario) => {
  expect(await failures(inMemory, scenario, 40)).toEqual([]);
});

test.each(process.env.STEWARD_REAL_SEEDS ? Object.keys(SCENARIOS) : ['policies', 'everything'])(
  'the same through the real commands, disks and git: %s',
  async (scenario) => {
    expect(
      await failures((...start) => RealFleet.start(...start), scenario, Number(process.env.STEWARD_REAL_SEEDS ?? 1)),
    ).toEqual([]);
  },
  3_600_000,
);

// oxlint-disable-next-line typescript/unbound-method -- it is called on the right object below
const { insert } = Placement.prototype;

const tampering = (change) =>
  class extends Model {
    deploy() {
      super.deploy();
      for (const { sent } of Object.values(this.agents)) sent.push(change(sent.pop(), this));
    }
  };

test.each([
  [
    'drops an insertion',
    /lost/,
    () => void vi.spyOn(Placement.prototype, 'insert').mockImplementation(() => undefined),
  ],
  [
    'makes one twice',
    /doubled/,
    () =>
      void vi.spyOn(Placement.prototype, 'insert').mockImplementation(function twice(row) {
        for (const copy of [row, { ...row }]) insert.call(this, copy);
      }),
  ],
  [
    'ignores the verdicts',
    /rejected but still there/,
    () => tampering((deployment) => ({ ...deployment, verdicts: [] })),
  ],
  [
    'takes the approved text for the base',
    /phantom/,
    () => tampering((deployment) => ({ ...deployment, base: deployment.number > 1 ? deployment.approved : {} })),
  ],
  [
    'sends one agent’s text to all',
    /spread unreviewed/,
    () =>
      tampering((deployment, { agents }) => ({
        ...deployment,
        approved: { ...deployment.approved, ...agents.ops.disk.files },
      })),
  ],
])('a merge that %s is caught', async (_, promise, sabotage) => {
  const Fleet = sabotage() ?? Model;
  expect(await failures((files, runtimes) => new Fleet(files, runtimes), 'plain', 10)).toContainEqual(
    expect.stringMatching(promise),
  );
});
