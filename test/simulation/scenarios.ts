const PLAIN = ['append', 'append', 'insert', 'reword', 'remove'];
const ALL = [...PLAIN, 'section', 'move', 'shuffle', 'rule'];
export const AGENTS = ['ops', 'docs'];

const MEMORY = { path: 'MEMORY.md', source: 'shared/MEMORY.md', agents: AGENTS };
const LOCKED = { path: 'SOUL.md', source: 'shared/SOUL.md', agents: AGENTS, locked: true };
const LOG = { path: 'memory/log.md', source: 'agents/ops/memory/log.md', agents: ['ops'], log: true };

/** Each has decisions, undo, delays, lost pushes and crashes. `guarded` puts one agent on a release that is handed its edits. */
export const SCENARIOS = {
  plain: { files: [MEMORY], edits: PLAIN },
  sections: { files: [MEMORY], edits: [...PLAIN, 'section'], keepsSections: true },
  moves: { files: [MEMORY], edits: [...PLAIN, 'section', 'move', 'shuffle'] },
  repeats: { files: [MEMORY], edits: [...PLAIN, 'rule', 'rule', 'echo'] },
  guarded: { files: [MEMORY], edits: [...PLAIN, 'section'], guarded: true },
  wipes: { files: [MEMORY], edits: [...PLAIN, ...PLAIN, 'wipe'] },
  policies: { files: [MEMORY, LOCKED, LOG], edits: [...PLAIN, 'section'] },
  everything: { files: [MEMORY, LOG], edits: ALL, guarded: true },
};
