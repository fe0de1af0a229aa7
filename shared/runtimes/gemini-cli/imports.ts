// Expands the imports of a context file, in either of Gemini CLI's two formats.
import { dirname } from '../../base/paths/machine-path.ts';
import type { FoundFile } from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { findImportMentions, type ImportMention } from './mentions.ts';
import { findProjectBoundary } from './names.ts';
import { createImportResolver, type ImportTarget } from './resolve-import.ts';

export const MAX_IMPORT_DEPTH = 5;

/** Imports can multiply without limit. These limits are above what fits a model's window or what a person writes. */
const MAX_CHARACTERS = 5_000_000;
const MAX_IMPORTS = 10_000;

/** Flat imports follow a looping folder link until the system refuses, after 40 links. With two loops they never end. */
const MAX_PATHS_TO_A_FILE = 50;

/** `too-deep` and `listed` (in the flat format) keep the `@` word. The other outcomes replace it. */
type ImportOutcome = 'inlined' | 'failed' | 'circular' | 'too-deep' | 'listed';

export interface ResolvedImport extends ImportMention {
  readonly target: ImportTarget;
  readonly outcome: ImportOutcome;
}

export interface VisitedFile {
  readonly file: FoundFile;
  readonly depth: number;
  readonly imports: readonly ResolvedImport[];
}

interface ImportExpansion {
  readonly text: string;
  readonly markers: readonly string[];
  /** The file itself, then each file that it includes. */
  readonly visits: readonly VisitedFile[];
}

export interface ImportExpander {
  expand(file: FoundFile): ImportExpansion;
  hasReachedLimit(): boolean;
}

export function createImportExpander(context: LoadContext): ImportExpander {
  const settings = context.settings.geminiCli ?? {};
  const resolveImport = createImportResolver(context);
  const usage = { characters: 0, imports: 0, hasReachedLimit: false };

  function canContinue(): boolean {
    usage.hasReachedLimit ||= usage.characters > MAX_CHARACTERS || usage.imports > MAX_IMPORTS;
    return !usage.hasReachedLimit;
  }

  function expand(topFile: FoundFile): ImportExpansion {
    const boundary = findProjectBoundary(context, dirname(topFile.path), settings);
    const markers = new Set<string>();
    const visits: VisitedFile[] = [];

    function addMarker(text: string): string {
      usage.characters += text.length;
      markers.add(text);
      return text;
    }

    /** Resolves each import of the file, until a limit is reached. */
    function visit(
      file: FoundFile,
      depth: number,
      handleImport: (mention: ImportMention, target: ImportTarget) => ImportOutcome,
    ): void {
      const imports: ResolvedImport[] = [];
      visits.push({ file, depth, imports });
      usage.characters += file.decoded.length;
      for (const mention of findImportMentions(file.decoded)) {
        if (!canContinue()) return;
        usage.imports++;
        const target = resolveImport(dirname(file.path), mention.specifier, boundary);
        imports.push({ ...mention, target, outcome: handleImport(mention, target) });
      }
    }

    /** The top file is not in `chain`, so it can import itself once. */
    function expandInline(file: FoundFile, chain: readonly string[]): string {
      let [text, copiedTo] = ['', 0];
      visit(file, chain.length, ({ from, to, specifier }, target) => {
        if (chain.length >= MAX_IMPORT_DEPTH) return 'too-deep';
        text += file.decoded.slice(copiedTo, from);
        copiedTo = to;
        if (!('file' in target)) {
          text += addMarker(`<!-- Import failed: ${specifier} - ${target.error} -->`);
          return 'failed';
        }
        if (chain.includes(target.file.path)) {
          text += addMarker(`<!-- File already processed: ${specifier} -->`);
          return 'circular';
        }
        text += `${addMarker(`<!-- Imported from: ${specifier} -->`)}\n${expandInline(target.file, [...chain, target.file.path])}\n`;
        text += addMarker(`<!-- End of import from: ${specifier} -->`);
        return 'inlined';
      });
      return text + file.decoded.slice(copiedTo);
    }

    /** Depth first, last import first, with no depth limit. The top file is labelled with its folder's path. */
    function expandFlat(): string {
      const sections = new Map<string, string>();
      const pathsTo = new Map<string, number>();
      const pendingFiles = [{ file: topFile, label: dirname(topFile.path), depth: 0 }];
      for (let next = pendingFiles.pop(); next; next = canContinue() ? pendingFiles.pop() : undefined) {
        const { file, label, depth } = next;
        if (sections.has(label)) continue;
        const paths = (pathsTo.get(file.real) ?? 0) + 1;
        pathsTo.set(file.real, paths);
        usage.hasReachedLimit ||= paths > MAX_PATHS_TO_A_FILE;
        const [start, end] = [addMarker(`--- File: ${label} ---`), addMarker(`--- End of File: ${label} ---`)];
        sections.set(label, `${start}\n${file.decoded.trim()}\n${end}`);
        visit(file, depth, (_, target) => {
          if ('file' in target) pendingFiles.push({ file: target.file, label: target.file.path, depth: depth + 1 });
          return 'listed';
        });
      }
      return [...sections.values()].join('\n\n');
    }

    const text = settings.flatImports ? expandFlat() : expandInline(topFile, []);
    return { text, markers: [...markers], visits };
  }

  return { expand, hasReachedLimit: () => usage.hasReachedLimit };
}
