// Collects instruction files one at a time, each followed by the files that it imports.
import { matcherOf } from '../../base/paths/glob.ts';
import { join } from '../../base/paths/machine-path.ts';
import { listed } from '../../base/text/wording.ts';
import { unsent, type BootFile } from '../common/boot/boot.ts';
import { isInside } from '../common/boot/place.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { arrived, emptied, opened, passedOver } from './cleaned.ts';
import { extensionOf, hasTextExtension, importsIn } from './imports.ts';
import type { Entry, Scope } from './prompt.ts';
import { scopeOf } from './rule-scope.ts';

const MOST_HOPS = 4;
const OUTSIDE = 'outside the folder where Claude Code starts: move it, or approve external imports';
const EXCLUDED = 'Left out by claudeMdExcludes';

/** How the boot reached a file. */
export interface Route {
  readonly scope: Scope;
  /** Set if nothing is loaded by this route, and says why. */
  readonly barred?: string | undefined;
  readonly isRule?: boolean;
  readonly importers?: readonly string[];
}

export class Gathering {
  private readonly around: Surroundings;
  private readonly isExcluded: (path: string) => boolean;
  /** The real paths of the files and rule folders visited so far. This stops cycles. */
  private readonly taken = new Set<string>();

  constructor(around: Surroundings) {
    this.around = around;
    const globs = around.settings.claudeCode?.excludes ?? [];
    const matchers = globs.map((glob) => matcherOf(glob.replaceAll('\\', '/'), { dot: true }));
    this.isExcluded = (path) => matchers.some((matches) => matches(path));
  }

  file(path: string, route: Route): Entry[] {
    const { around } = this;
    const stat = around.stat(path);
    if (stat?.kind !== 'file' || this.taken.has(stat.real)) return [];
    const entry = (file: BootFile): Entry => ({ path, scope: route.scope, file });
    const obstacle = route.barred ?? this.obstacle(path, stat.real, route);
    if (obstacle) return [entry(passedOver(around, path, obstacle))];
    this.taken.add(stat.real);

    const name = around.nameOf(path);
    const source = opened(around, path);
    if ('status' in source) return [entry(source)];
    if (source.body.text === '') return [entry(emptied(name, source))];
    const { importers = [], isRule } = route;
    const globs = isRule ? scopeOf(source.frontMatter) : [];
    const how = importers.length > 0 ? `Imported by ${importers.at(-1)}` : 'Loaded whole';
    const reason = source.isRough ? `${how}. Its markup is too dense to read exactly, so its imports may differ` : how;
    const file =
      globs.length > 0
        ? unsent(
            name,
            'not-loaded',
            `Its front matter holds it back until the agent reads ${listed(globs, 'or')}`,
            source.decoded.length,
          )
        : arrived(name, source, { injected: source.body.text, reason });
    const onward = { ...route, importers: [...importers, name] };
    return [
      entry(file),
      ...importsIn(source.prose, stat.real, around.userHome).flatMap((target) => this.file(target, onward)),
    ];
  }

  rules(folder: string, route: Route): Entry[] {
    const { around } = this;
    const found = around.stat(folder);
    if (found?.kind !== 'folder' || this.taken.has(found.real)) return [];
    this.taken.add(found.real);
    const inside = this.through(folder, found.real, route);
    return around.list(found.real).flatMap((name) => {
      const path = join(found.real, name);
      const stat = around.stat(path);
      if (stat?.kind === 'folder') return this.rules(path, inside);
      if (stat?.kind !== 'file' || !name.endsWith('.md')) return [];
      const { barred = this.isExcluded(join(folder, name)) ? EXCLUDED : undefined } = this.through(
        path,
        stat.real,
        inside,
      );
      return this.file(stat.real, { ...route, barred, isRule: true });
    });
  }

  /** Blocks the route if `path` is a link to somewhere that rules may not be loaded from. */
  private through(path: string, real: string, route: Route): Route {
    if (route.barred || real === path || this.mayReach(real, route)) return route;
    return { ...route, barred: `A link leads to this rule, ${OUTSIDE}` };
  }

  private mayReach(path: string, { scope }: Route): boolean {
    return scope === 'user' || this.around.settings.claudeCode?.externalImports || isInside(this.around.cwd, path);
  }

  private obstacle(path: string, real: string, route: Route): string | undefined {
    const { importers = [] } = route;
    const but = importers.length > 0 ? `Imported by ${importers.at(-1)}, but` : 'A link leads to it, but';
    if (importers.length > 0 && !(this.mayReach(path, route) && this.mayReach(real, route))) return `${but} ${OUTSIDE}`;
    if (importers.length > MOST_HOPS)
      return `${but} imports are followed for only ${MOST_HOPS} hops: import it earlier`;
    if (this.isExcluded(path)) return EXCLUDED;
    return hasTextExtension(path) ? undefined : `${but} names that end in “${extensionOf(path)}” are not loaded`;
  }
}
