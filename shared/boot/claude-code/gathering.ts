// Takes in instruction files one at a time, each followed by what it imports.
import { extname, join } from 'pathe';
import { listed } from '../../text/wording.ts';
import { unsent, type BootFile } from '../boot.ts';
import { isInside } from '../coding/place.ts';
import type { Surroundings } from '../coding/profile.ts';
import { arrived } from './cleaned.ts';
import { excluder } from './excludes.ts';
import { hasTextExtension, importsIn } from './imports.ts';
import { emptied, opened, passedOver } from './opened.ts';
import type { Entry, Scope } from './prompt.ts';
import { scopeOf } from './rule-scope.ts';

const MOST_HOPS = 4;

interface Route {
  readonly scope: Scope;
  readonly isRule: boolean;
  readonly hops: number;
  readonly reason: string;
}

export class Gathering {
  readonly entries: Entry[] = [];
  private readonly around: Surroundings;
  private readonly isExcluded: (path: string) => boolean;
  /** Real paths, of files and of rule folders, which ends every cycle. */
  private readonly taken = new Set<string>();

  constructor(around: Surroundings) {
    this.around = around;
    this.isExcluded = excluder(around.settings.claudeCode?.excludes ?? []);
  }

  file(path: string, scope: Scope): void {
    this.take(path, { scope, isRule: false, hops: 0, reason: 'Loaded whole' });
  }

  rules(folder: string, scope: Scope): void {
    const found = this.around.stat(folder);
    if (found?.kind !== 'folder' || this.taken.has(found.real)) return;
    this.taken.add(found.real);
    for (const name of this.around.list(folder)) {
      const path = join(found.real, name);
      const stat = this.around.stat(path);
      if (stat?.kind === 'folder') this.rules(path, scope);
      else if (stat?.kind !== 'file' || !name.endsWith('.md')) continue;
      else if (stat.real !== path && !this.mayReach(stat.real, scope))
        this.pass(path, scope, 'A rule that links to outside the folder where Claude Code starts');
      else this.take(stat.real, { scope, isRule: true, hops: 0, reason: 'A rule, loaded whole' });
    }
  }

  pass(path: string, scope: Scope, reason: string): void {
    if (this.around.stat(path)?.kind === 'file')
      this.entries.push({ path, scope, file: passedOver(this.around, path, reason) });
  }

  private mayReach(path: string, scope: Scope): boolean {
    return scope === 'user' || this.around.settings.claudeCode?.externalImports || isInside(this.around.cwd, path);
  }

  private obstacle(path: string, real: string, { scope, hops, reason }: Route): string | undefined {
    if (hops > 0 && !this.mayReach(real, scope))
      return `${reason}, but outside the folder where Claude Code starts: approve external imports, or move it`;
    if (hops > MOST_HOPS) return `${reason}, but imports are followed for only ${MOST_HOPS} hops`;
    if (this.isExcluded(path)) return 'Left out by claudeMdExcludes';
    return hasTextExtension(path) ? undefined : `${reason}, but ${extname(path)} files are not loaded`;
  }

  private take(path: string, route: Route): void {
    const { around } = this;
    const stat = around.stat(path);
    if (stat?.kind !== 'file' || this.taken.has(stat.real)) return;
    const obstacle = this.obstacle(path, stat.real, route);
    if (obstacle) return this.pass(path, route.scope, obstacle);
    this.taken.add(stat.real);

    const name = around.nameOf(path);
    const add = (file: BootFile): void => void this.entries.push({ path, scope: route.scope, file });
    const source = opened(around, path);
    if ('status' in source) return add(source);
    if (source.body.text === '') return add(emptied(name, source));
    const globs = route.isRule ? scopeOf(source.frontMatter) : [];
    add(
      globs.length > 0
        ? unsent(name, 'not-loaded', `Loaded only once the agent reads ${listed(globs, 'or')}`, source.decoded.length)
        : arrived(name, source, { injected: source.body.text, reason: route.reason }),
    );
    for (const target of importsIn(source.prose, stat.real, around.userHome))
      this.take(target, { ...route, hops: route.hops + 1, reason: `Imported by ${name}` });
  }
}
