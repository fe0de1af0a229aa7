import { World } from './world.ts';

/** A started world, and the same fleet with its key on a second computer, in the folder `second`. */
export async function withTwoComputers(options?) {
  const world = await new World().start(options);
  await world.deploy();
  const key = world.path('fleet.key');
  await world.fleet('key.export', { file: key });
  await world.call('fleet.clone', { remote: world.path('remote.git'), folder: world.path('second'), key }, 'desktop');
  const second = (name, input = {}) => world.call(name, { root: world.path('second'), ...input }, 'desktop');
  return { world, second };
}
