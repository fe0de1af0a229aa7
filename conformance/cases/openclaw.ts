import { assertDefined } from '../../shared/base/errors.ts';
import { LAUNCHES } from '../../shared/runtimes/launches.ts';
import type { CaseFiles, CaseGenerator } from '../case.ts';
import { randomNote, randomTextOfSize } from '../text.ts';

const FILES = [
  'AGENTS.md',
  'SOUL.md',
  'TOOLS.md',
  'IDENTITY.md',
  'USER.md',
  'HEARTBEAT.md',
  'BOOTSTRAP.md',
  'MEMORY.md',
];
const DECOYS = ['memory.md', 'foundation.md', 'memory/2026-01-02.md', 'team/AGENTS.md', 'team/SOUL.md'];
const USER_CEILING = 4_000;
/** With less than this left of the total, no further file is tried. */
const MIN_REMAINING_BUDGET = 64;
const { sessions } = assertDefined(LAUNCHES.get('openclaw'));

export const openClawCases: CaseGenerator = {
  make(random, index, profile) {
    // Without skipBootstrap, OpenClaw writes templates for missing files. So such a case has no missing files.
    const skipBootstrap = index % 5 !== 4;
    const fileLimit = index % 3 === 0 ? undefined : random.pick([random.between(20, 200), random.between(200, 6_000)]);
    const cap = fileLimit ?? profile.blockFileLimit({});
    const getCap = (name: string): number =>
      name === 'USER.md' && random.chance(70) ? Math.min(cap, USER_CEILING) : cap;
    const names = skipBootstrap ? random.some(FILES, 80) : FILES.filter((name) => name !== 'BOOTSTRAP.md');
    const sizes = new Map(random.some(names, 65).map((name) => [name, random.around(getCap(name))]));

    const workspace: CaseFiles = Object.fromEntries(
      [...names, ...random.some(DECOYS, 40)].map((name) => {
        const size = sizes.get(name);
        return [
          name,
          size === undefined
            ? randomNote(random)
            : randomTextOfSize(random, size, 'characters') + random.pick(['', '\n', ' \r\n']),
        ];
      }),
    );
    if (skipBootstrap && random.chance(10))
      Object.assign(workspace, { 'persona.md': randomNote(random), 'SOUL.md': { symlink: 'persona.md' } });

    const first = Math.min(cap, sizes.get('AGENTS.md') ?? cap);
    const totalLimit = random.chance(50)
      ? random.around(random.pick([first, first + MIN_REMAINING_BUDGET, cap * 2, cap * 3]))
      : undefined;
    const limits = { bootstrapMaxChars: fileLimit, bootstrapTotalMaxChars: totalLimit };
    const isPerAgent = profile.limits.fileLimit?.getValue({ own: { fileLimit: 1 } }) === 1 && random.chance(20);
    const defaults = { skipBootstrap, heartbeat: random.chance(15) ? { every: '0m' } : undefined };
    const agents = isPerAgent ? { defaults, entries: { main: limits } } : { defaults: { ...defaults, ...limits } };
    const extraFiles = { 'bootstrap-extra-files': { enabled: true, paths: ['team/*.md', 'foundation.md'] } };
    const hooks = index % 12 === 6 ? { internal: { enabled: true, entries: extraFiles } } : undefined;
    if (hooks) workspace['team/AGENTS.md'] = randomTextOfSize(random, random.around(cap), 'characters');
    return {
      workspace,
      config: { agents, hooks },
      session: index % 2 === 0 ? 'main' : sessions[((index - 1) / 2) % sessions.length],
    };
  },
};
