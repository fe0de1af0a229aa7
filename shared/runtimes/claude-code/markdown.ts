// Finds the comments that Claude Code removes from markdown, and the text in which it looks for imports.
import { Lexer, type Token } from 'marked';
import type { TextRange } from '../../base/text/lines.ts';
import { mayAffectImports, splitMarkdownBlocks, type MarkdownBlock } from './blocks.ts';

export interface MarkdownScan {
  readonly comments: readonly TextRange[];
  /** The runs of prose that contain an `@`, in order. */
  readonly prose: readonly string[];
  /** Whether some markup was too dense to parse exactly. */
  readonly isApproximate: boolean;
}

const MENTION = /@(?<![a-z0-9]@)[\w.~/-]/i;
const MARKUP = /[`*_[<\\]/g;
/** Above these limits, exact parsing could take quadratic time. Ordinary prose stays far below them. */
const MAX_NESTING = 24;
const MAX_PARAGRAPH_LENGTH = 4000;
/** A paragraph with more marks than `perParagraph` is dense. Dense ones are parsed exactly, up to `perFile` marks in all. */
const MAX_MARKS = { perParagraph: 100, perFile: 10_000 };

function findComments(block: string): TextRange[] {
  const comments: TextRange[] = [];
  for (let from = block.indexOf('<!--'); from >= 0;) {
    const end = block.indexOf('-->', from + 4);
    if (end < 0) break;
    comments.push({ from, to: end + 3 });
    from = block.indexOf('<!--', end + 3);
  }
  return comments;
}

function stripComments(block: string): string {
  const comments = findComments(block);
  const before = comments.map(({ from }, index) => block.slice(comments[index - 1]?.to ?? 0, from));
  return before.join('') + block.slice(comments.at(-1)?.to ?? 0);
}

function findCommentRanges(text: string, lines: readonly string[], blocks: readonly MarkdownBlock[]): TextRange[] {
  let [line, offset] = [0, 0];
  const getLineStart = (targetLine: number): number => {
    for (; line < targetLine; line += 1) offset += (lines[line]?.length ?? 0) + 1;
    return Math.min(offset, text.length);
  };
  return blocks
    .filter(({ kind }) => kind === 'comment')
    .flatMap((block) => {
      const start = getLineStart(block.from);
      let end = getLineStart(block.to);
      const raw = text.slice(start, end);
      if (stripComments(raw).trim() !== '')
        return findComments(raw).map(({ from, to }) => ({ from: start + from, to: start + to }));
      while (text[end] === '\n') end += 1;
      return [{ from: start, to: end }];
    });
}

interface Passage {
  readonly kind: MarkdownBlock['kind'];
  readonly text: string;
}

function findPassages(lines: readonly string[], blocks: readonly MarkdownBlock[], depth: number): Passage[] {
  return blocks.flatMap(({ kind, from, to, inner }) => {
    if (kind === 'inert') return [];
    const blockLines = inner ?? lines.slice(from, to);
    if (!blockLines.some(mayAffectImports)) return [];
    if (inner && depth < MAX_NESTING)
      return findPassages(inner, splitMarkdownBlocks(inner, kind === 'item'), depth + 1);
    return [{ kind, text: blockLines.join('\n') }];
  });
}

const getTokenTexts = (tokens: readonly Token[]): string[] =>
  tokens.flatMap((token) => {
    if (token.type === 'text') return [token.raw];
    return token.type !== 'image' && 'tokens' in token ? getTokenTexts(token.tokens ?? []) : [];
  });

const splitRoughly = (text: string): string[] => text.split(/`[^`]*`|\*/).filter((run) => run.includes('@'));

function extractProse(passages: readonly Passage[]): Omit<MarkdownScan, 'comments'> {
  const lexer = new Lexer({ gfm: false });
  let denseMarks = 0;

  /** The runs of plain text between code spans, tags, links and emphasis. */
  function findPlainRuns(text: string): string[] {
    if (!MENTION.test(text)) return [];
    const marks = text.match(MARKUP)?.length ?? 0;
    if (marks === 0) return [text];
    if (text.length > MAX_PARAGRAPH_LENGTH)
      return text.includes('\n') ? text.split('\n').flatMap(findPlainRuns) : splitRoughly(text);
    const isDense = marks > MAX_MARKS.perParagraph;
    if (isDense) denseMarks += marks;
    return isDense && denseMarks > MAX_MARKS.perFile ? splitRoughly(text) : getTokenTexts(lexer.inlineTokens(text));
  }

  for (const { text } of passages.filter(({ kind }) => kind === 'definition'))
    lexer.tokens.links[text.slice(text.indexOf('[') + 1, text.indexOf(']:')).toLowerCase()] = { href: '' };
  const prose = passages.flatMap(({ kind, text }) => {
    if (kind === 'definition') return [];
    if (kind === 'comment') return text.includes('-->') ? [stripComments(text)] : [];
    // The raw text of a list item is searched too, so there even a code span can contain an import.
    return [...(kind === 'bare' ? [text] : []), ...findPlainRuns(text)];
  });
  return { prose, isApproximate: denseMarks > MAX_MARKS.perFile };
}

/** Checks only each `@`, which is faster than a pattern that tries every position. */
function hasMention(text: string): boolean {
  for (let at = text.indexOf('@'); at !== -1; at = text.indexOf('@', at + 1))
    if (!/[a-z0-9]/i.test(text[at - 1] ?? '') && MENTION.test(text.slice(at, at + 2))) return true;
  return false;
}

/** `text` must have LF line endings. */
export function scanMarkdown(text: string): MarkdownScan {
  const last = Math.max(text.lastIndexOf('-->'), text.lastIndexOf('@'));
  const hasMentions = hasMention(text);
  if (!hasMentions && !text.includes('<!--')) return { comments: [], prose: [], isApproximate: false };
  // After the next blank line, only a link definition can change the result.
  const end = text.includes(']:', last) ? -1 : text.indexOf('\n\n', last);
  const lines = (end < 0 ? text : text.slice(0, end)).split('\n');
  const blocks = splitMarkdownBlocks(lines);
  return {
    comments: findCommentRanges(text, lines, blocks),
    ...extractProse(hasMentions ? findPassages(lines, blocks, 0) : []),
  };
}
