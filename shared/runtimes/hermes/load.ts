import { basename, join } from '../../base/paths/machine-path.ts';
import { listed, number, thoseThatHold } from '../../base/text/wording.ts';
import type { BootFile } from '../common/boot/boot.ts';
import { rootOf } from '../common/boot/host.ts';
import { isInside, nearestWith, pathOf } from '../common/boot/place.ts';
import { fileAt, namedApart, sentIn, type Turn } from '../common/coding/found.ts';
import type { Loading, Surroundings } from '../common/coding/profile.ts';
import { capOf, capped, LEAST_CAP } from './cut.ts';
import { memoryTurns } from './memory.ts';
import { AGENTS_NAMES, CLAUDE_NAMES, OWN_NAMES, projectContext } from './project.ts';
import { sectionOf, skipped, turnOf } from './section.ts';
import { readingOf } from './text.ts';

export const SOUL = 'SOUL.md';

const PREAMBLE =
  '# Project Context\n\nThe following project context files have been loaded and should be followed:\n\n';

function soulTurns(surroundings: Surroundings): Turn[] {
  const home = surroundings.roots['@home'];
  const file = home === undefined ? undefined : fileAt(surroundings, join(home, SOUL));
  if (!file) return [];
  const reading = readingOf(file);
  if (reading.fault) return [skipped(reading, reading.fault)];
  const cap = capOf(surroundings.settings);
  const section = sectionOf(reading, SOUL, '');
  return [turnOf(section, capped(section.pieces, cap, SOUL, file.path), cap)];
}

function assumptionsFor(
  surroundings: Surroundings,
  soul: readonly Turn[],
  project: readonly Turn[],
  files: readonly BootFile[],
): string[] {
  const { settings, cwd } = surroundings;
  const root = nearestWith(surroundings, cwd, ['.git']) ?? cwd;
  const linkedOut = project.flatMap(([path, { injected, name }]) =>
    injected !== null && !isInside(root, pathOf(surroundings, name) ?? path) ? [name] : [],
  );
  return thoseThatHold([
    [
      !settings.fileLimit && !settings.hermes?.windowTokens,
      `The model’s window is not known, so the cap is the least there is, ${number(LEAST_CAP)} characters; a window of 200,000 tokens gives 48,000`,
    ],
    [true, 'Steward knows only some of the threat scan’s patterns: Hermes may block more than is shown'],
    [
      files.some(({ markers }) => markers.some((marker) => marker.startsWith('['))),
      'The wording of the markers for cuts and blocks differs between releases',
    ],
    [sentIn(soul).length === 0, `With no ${SOUL} to load, Hermes sends a default identity, which is not shown`],
    [
      soul.some(([, { status }]) => status === 'dropped'),
      `Some releases load a ${SOUL} that trips the scan, and only warn`,
    ],
    [
      linkedOut.length > 0,
      `Some releases skip a link that leaves the project, such as the one to ${listed(linkedOut)}`,
    ],
  ]);
}

export function loadHermes(surroundings: Surroundings): Loading {
  const soul = soulTurns(surroundings);
  const project = projectContext(surroundings);
  const memory = memoryTurns(surroundings);
  let spent = 0;
  const files = namedApart(surroundings, [...soul, ...project.turns, ...memory]).map((file) => {
    const spentBefore = spent;
    spent += file.charged;
    return { ...file, spentBefore };
  });
  return {
    prompt: [...sentIn(soul), ...(project.text ? [PREAMBLE + project.text] : []), ...sentIn(memory)].join('\n\n'),
    files,
    assumptions: assumptionsFor(surroundings, soul, project.turns, files),
  };
}

export function whyNot(name: string): string {
  const [root, base] = [rootOf(name), basename(name)];
  if (root === '@memory') return 'Of the memories only MEMORY.md and USER.md are loaded';
  if (base === 'MEMORY.md' || base === 'USER.md') return `Hermes reads ${base} only from its memories folder`;
  if (root === '@home') return `From its own folder Hermes loads only ${SOUL}`;
  if (base === SOUL) return `Hermes reads ${SOUL} only from its own folder, never from a project`;
  if (CLAUDE_NAMES.includes(base)) return `At boot Hermes reads ${base} only in the folder where it starts`;
  if ([...OWN_NAMES, ...AGENTS_NAMES].includes(base))
    return 'Not on the way from the repository’s root down to where Hermes starts';
  return 'Not one of the names that Hermes reads at boot, and it follows no imports';
}
