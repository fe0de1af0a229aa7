// Collects instruction files one at a time, each followed by the files that it imports.
import { compileRuntimeGlob } from '../../base/paths/glob.ts';
import { join } from '../../base/paths/machine-path.ts';
import { formatList } from '../../base/text/format.ts';
import { createUnsentFile, type BootFile } from '../common/boot/boot.ts';
import { isInsideFolder } from '../common/boot/location.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { findImportPaths, getExtension, hasTextExtension } from './imports.ts';
import { createEmptyFile, createSentFile, createSkippedFile, readAndPreprocess } from './preprocess.ts';
import type { InstructionEntry, InstructionScope } from './prompt.ts';
import { getRuleGlobs } from './rule-scope.ts';

const MAX_IMPORT_DEPTH = 4;
const OUTSIDE_REASON = 'it is outside the folder where Claude Code starts. Move it, or approve external imports';
const EXCLUDED_REASON = 'Excluded by claudeMdExcludes';

/** How the boot reached a file. */
export interface ImportRoute {
  readonly scope: InstructionScope;
  /** Why nothing is loaded by this route. Undefined if files do load. */
  readonly blockedReason?: string | undefined;
  readonly isRule?: boolean;
  readonly importers?: readonly string[];
}

export class InstructionCollector {
  private readonly isExcluded: (path: string) => boolean;
  /** The real paths of the files and rule folders visited so far. This stops cycles. */
  private readonly visitedPaths = new Set<string>();

  constructor(private readonly context: LoadContext) {
    const globs = context.settings.claudeCode?.excludes ?? [];
    const matchers = globs.map((glob) => compileRuntimeGlob(glob.replaceAll('\\', '/'), { dot: true }));
    this.isExcluded = (path) => matchers.some((matches) => matches(path));
  }

  collectFile(path: string, route: ImportRoute): InstructionEntry[] {
    const { context } = this;
    const stat = context.stat(path);
    if (stat?.kind !== 'file' || this.visitedPaths.has(stat.real)) return [];
    const entry = (file: BootFile): InstructionEntry => ({ path, scope: route.scope, file });
    const skipReason = route.blockedReason ?? this.explainNotLoaded(path, stat.real, route);
    if (skipReason) return [entry(createSkippedFile(context, path, skipReason))];
    this.visitedPaths.add(stat.real);

    const name = context.getName(path);
    const source = readAndPreprocess(context, path);
    if ('status' in source) return [entry(source)];
    if (source.body.text === '') return [entry(createEmptyFile(name, source))];
    const { importers = [], isRule } = route;
    const globs = isRule ? getRuleGlobs(source.frontMatter) : [];
    const origin = importers.length > 0 ? `Imported by ${importers.at(-1)}` : 'Loaded whole';
    const reason = source.isApproximate
      ? `${origin}. Its markup is too dense for Steward to parse exactly, so the real imports may differ`
      : origin;
    const deferredReason = `Because of its front matter, it loads only when the agent reads ${formatList(globs, 'or')}`;
    const file =
      globs.length > 0
        ? createUnsentFile(name, 'not-loaded', deferredReason, source.decoded.length)
        : createSentFile(name, source, { injected: source.body.text, reason });
    const importRoute = { ...route, importers: [...importers, name] };
    const imports = findImportPaths(source.prose, stat.real, context.userHome);
    return [entry(file), ...imports.flatMap((target) => this.collectFile(target, importRoute))];
  }

  collectRules(folder: string, route: ImportRoute): InstructionEntry[] {
    const { context } = this;
    const folderStat = context.stat(folder);
    if (folderStat?.kind !== 'folder' || this.visitedPaths.has(folderStat.real)) return [];
    this.visitedPaths.add(folderStat.real);
    const folderRoute = this.followLink(folder, folderStat.real, route);
    return context.list(folderStat.real).flatMap((name) => {
      const path = join(folderStat.real, name);
      const stat = context.stat(path);
      if (stat?.kind === 'folder') return this.collectRules(path, folderRoute);
      if (stat?.kind !== 'file' || !name.endsWith('.md')) return [];
      const excludedReason = this.isExcluded(join(folder, name)) ? EXCLUDED_REASON : undefined;
      const blockedReason = this.followLink(path, stat.real, folderRoute).blockedReason ?? excludedReason;
      return this.collectFile(stat.real, { ...route, blockedReason, isRule: true });
    });
  }

  /** Blocks the route if `path` is a link to somewhere that rules may not be loaded from. */
  private followLink(path: string, real: string, route: ImportRoute): ImportRoute {
    if (route.blockedReason || real === path || this.isAllowedPath(real, route)) return route;
    return { ...route, blockedReason: `This rule is reached through a link, but ${OUTSIDE_REASON}` };
  }

  private isAllowedPath(path: string, { scope }: ImportRoute): boolean {
    const { settings, cwd } = this.context;
    return scope === 'user' || settings.claudeCode?.externalImports || isInsideFolder(cwd, path);
  }

  private explainNotLoaded(path: string, real: string, route: ImportRoute): string | undefined {
    const { importers = [] } = route;
    const lead = importers.length > 0 ? `Imported by ${importers.at(-1)}, but` : 'Reached through a link, but';
    if (importers.length > 0 && !(this.isAllowedPath(path, route) && this.isAllowedPath(real, route)))
      return `${lead} ${OUTSIDE_REASON}`;
    if (importers.length > MAX_IMPORT_DEPTH)
      return `${lead} imports are followed only ${MAX_IMPORT_DEPTH} levels deep. Import it at a higher level`;
    if (this.isExcluded(path)) return EXCLUDED_REASON;
    return hasTextExtension(path) ? undefined : `${lead} names that end in “${getExtension(path)}” are not loaded`;
  }
}
