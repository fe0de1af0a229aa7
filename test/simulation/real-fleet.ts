// The simulation's fleet on real disks, driven through the product's commands, with real git between them.
import fs from 'node:fs';
import { withFault } from '../support/faults.ts';
import { World } from '../support/world.ts';

/** About as many as a round makes when it applies a deployment. */
const WRITES = 50;

export class RealFleet {
  world = new World();
  names: string[];

  static async start(files, runtimes) {
    const fleet = new RealFleet();
    const { world } = fleet;
    fleet.names = Object.keys(runtimes);
    world.git('', 'init', '--bare', 'remote.git');
    await world.call('fleet.create', { folder: world.path('fleet'), remote: world.path('remote.git') });
    fleet.curate(files);
    for (const name of fleet.names) {
      world.write({ [`fleet/agents/${name}/AGENTS.md`]: '# Agents\n' });
      await world.fleet('fleet.addAgent', { name, runtime: runtimes[name] });
    }
    await fleet.deploy();
    for (const name of fleet.names) {
      fs.mkdirSync(world.path(name));
      await world.join(name, name, `${name}-machine`);
    }
    await fleet.pull();
    return fleet;
  }

  text = (file) => (fs.existsSync(this.world.path(file)) ? this.world.read(file) : undefined);
  approved = (source) => this.text(`fleet/${source}`);
  read = (path, name) => this.text(`${name}/${path}`);
  write = (edits, folder) =>
    this.world.write(Object.fromEntries(Object.entries(edits).map(([path, text]) => [`${folder}/${path}`, text])));
  curate = (edits) => this.write(edits, 'fleet');
  changes = () => this.world.changes();
  pull = () => this.world.pull();
  deploy = () => this.world.deploy();
  undo = () => this.world.fleet('fleet.undo', { kind: 'decision' });
  decide = (action, changes) => this.world.fleet(`review.${action}`, { ids: changes.map(({ id }) => id) });

  async sync(name, { push = true, obey = false, crashAt } = {} as Record<string, boolean | number>) {
    const { world } = this;
    const round = () => world.sync(name, `${name}-machine`);
    if (crashAt !== undefined) return withFault('crash', 3 + Math.floor(crashAt * WRITES), round);
    const ref = `remote.git/refs/heads/agent/${name}`;
    const tip = world.read(ref);
    const { owed } = await round();
    if (!push) world.write({ [ref]: tip });
    const store = `${name}-machine/state/workspaces/${fs.readdirSync(world.path(`${name}-machine/state/workspaces`))[0]}/sync.git`;
    for (const path of obey ? owed : [])
      this.write({ [path]: `${world.git(store, 'show', `agent/${name}:files/${path}`)}\n` }, name);
  }

  async settle({ obey = false } = {}) {
    await this.deploy();
    for (const name of [...this.names, ...this.names]) await this.sync(name, { obey });
    await this.pull();
  }
}
