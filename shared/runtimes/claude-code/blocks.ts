// Splits markdown into blocks as Claude Code does, in linear time. Its parser differs from CommonMark and from the
// `marked` library, in ways that decide which comments are removed and which imports count.

export interface MarkdownBlock {
  /** `bare` is the prose of a list item. `inert` is code, a horizontal rule or HTML, where imports do not count. */
  readonly kind: 'prose' | 'bare' | 'comment' | 'definition' | 'quote' | 'item' | 'inert';
  /** Line indexes. `to` is exclusive. */
  readonly from: number;
  readonly to: number;
  /** For a quote or an item: its lines, without their markers and indentation. */
  readonly inner?: readonly string[];
}

const BLOCK_TAGS =
  `address article aside base basefont blockquote body caption center col colgroup dd details dialog dir div dl dt
  fieldset figcaption figure footer form frame frameset h[1-6] head header hr html iframe legend li link main menu
  menuitem meta nav noframes ol optgroup option p param search section summary table tbody td tfoot th thead title tr
  track ul`.replace(/\s+/g, '|');
const BLOCK_TAG = `</?(?:${BLOCK_TAGS})(?: |$|/?>)`;
const ATTRIBUTE = ` +[a-z:_][\\w.:-]*(?: *= *(?:"[^"]*"|'[^']*'|[^\\s"'=<>\`]+))?`;
const OPENS_HTML = new RegExp(
  `^ {0,3}(?:${BLOCK_TAG}|<[a-z][\\w-]*(?:${ATTRIBUTE})* */?>[ \\t]*$|</(?!script|pre|style|textarea)[a-z][\\w-]*\\s*>[ \\t]*$)`,
  'i',
);
/** HTML that continues across blank lines until a closing mark. */
const ENCLOSED_HTML: readonly (readonly [opening: RegExp, closing: RegExp])[] = [
  ...['script', 'pre', 'style', 'textarea'].map(
    (tag) => [new RegExp(`^ {0,3}<${tag}(?:[\\s>]|$)`, 'i'), new RegExp(`</${tag}>`, 'i')] as const,
  ),
  [/^ {0,3}<\?/, /\?>/],
  [/^ {0,3}<![a-z]/i, />/],
  [/^ {0,3}<!\[CDATA\[/, /\]\]>/],
];

const BLANK = /^[ \t]*$/;
const MAY_OPEN_BLOCK = /^[ \t`~#*+_><[\d-]/;
const CODE = /^(?: {4}| {0,3}\t)./s;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}#{1,6}(?:\s|$)/;
const HORIZONTAL_RULE = /^ {0,3}(?:(?:-[ \t]*){2}-[- \t]*|(?:_[ \t]*){2}_[_ \t]*|(?:\*[ \t]*){2}\*[* \t]*)$/;
const COMMENT = /^ {0,3}<!--/;
const QUOTE = /^ {0,3}>[ \t]?/;
const BULLET = /^ {0,3}(?:[*+-]|\d{1,9}[.)])(?=[ \t]|$)/;
const EMPTY_BULLET = /^ *\S+[ \t]$/;
const PLAIN_ITEM = /^[*+-] [^\s*_-]/;
const DEFINITION =
  /^ {0,3}\[(?!\s*\])(?:\\.|[^[\]\\])+\]: *(?:[^<\s]\S*|<[^>]*>)(?: +(?:"[^"]*"|'[^']*'|\([^()]*\)))? *$/;
const UNDERLINE = /^ {0,3}(?:=+|-+) *$/;
const combinePatterns = (...patterns: (RegExp | string)[]): RegExp =>
  new RegExp(patterns.map((pattern) => (typeof pattern === 'string' ? pattern : pattern.source)).join('|'));
const ENDS_PARAGRAPH = combinePatterns(
  /^ *$/,
  HORIZONTAL_RULE,
  HEADING,
  QUOTE,
  FENCE,
  /^ {0,3}(?:[*+-]|1[.)]) /,
  `^${BLOCK_TAG}`,
  /^<(?:script|pre|style|textarea|!--)/,
);
const ENDS_UNDERLINED_HEADING = /^(?:\s*$|(?:[*+-]|\d{1,9}[.)]) | {4}| {0,3}(?:\t|```|~~~|[>#]|<[^>]+>$))/;
const STARTS_NEW_BLOCK = combinePatterns(/^ {0,3}(?:```|~~~|#)/, HORIZONTAL_RULE);
const ENDS_ITEM = combinePatterns(STARTS_NEW_BLOCK, BULLET, /^ {0,3}<(?:[a-zA-Z].*>|!--)/);

/** Whether a line could contain an import or define a link. */
export const mayAffectImports = (line: string): boolean => line.includes('@') || line.includes(']:');

const getIndent = (line: string): number => line.search(/[^ ]/);

class BlockSplitter {
  private readonly lines: readonly string[];
  private readonly blocks: MarkdownBlock[] = [];
  /** True in a list item, before its first nested list. Prose is parsed line by line there. */
  private isInItemProse: boolean;
  /** No underlined heading starts before this line. The value is cached to keep the search linear. */
  private noUnderlineBefore = 0;

  constructor(lines: readonly string[], isItem: boolean) {
    this.lines = lines;
    this.isInItemProse = isItem;
  }

  split(): MarkdownBlock[] {
    for (let at = 0; at < this.lines.length;) at = this.addNextBlock(at);
    return this.blocks;
  }

  /** The first line from `from` on that matches, or the end. */
  private find(pattern: RegExp, from: number): number {
    let at = from;
    while (at < this.lines.length && !pattern.test(this.lines[at] ?? '')) at += 1;
    return Math.min(at, this.lines.length);
  }

  private add(kind: MarkdownBlock['kind'], from: number, to: number, inner?: readonly string[]): number {
    const last = this.blocks.at(-1);
    if (kind === 'bare' && last?.kind === 'bare' && last.to === from)
      this.blocks[this.blocks.length - 1] = { ...last, to };
    else this.blocks.push({ kind, from, to, inner });
    return to;
  }

  /** Adds the block that starts at this line, and returns the line after it. */
  private addNextBlock(at: number): number {
    const line = this.lines[at] ?? '';
    if (line === '' || BLANK.test(line)) return at + 1;
    if (!MAY_OPEN_BLOCK.test(line)) return this.addProse(at);
    // Most lines are one-line list items without imports, so skip a run of them at once.
    let end = at;
    while (PLAIN_ITEM.test(this.lines[end] ?? '') && !mayAffectImports(this.lines[end] ?? '')) end += 1;
    if (end > at + 1) {
      this.isInItemProse = false;
      return this.add('item', at, end - 1, []);
    }
    const last = this.blocks.at(-1);
    const continuesBare = last?.kind === 'bare' && last.to === at;
    if (CODE.test(line)) return this.add(continuesBare ? 'bare' : 'inert', at, at + 1);
    const fence = FENCE.exec(line)?.[1];
    if (fence) return this.add('inert', at, this.find(new RegExp(`^ {0,3}${fence}[~\`]* *$`), at + 1) + 1);
    if (HEADING.test(line)) return this.add('prose', at, at + 1);
    if (HORIZONTAL_RULE.test(line)) return this.add('inert', at, at + 1);
    if (QUOTE.test(line)) return this.addQuote(at);
    // A bullet followed by only a space continues a list, but cannot start one.
    if (BULLET.test(line) && (!EMPTY_BULLET.test(line) || (last?.kind === 'item' && last.to === at)))
      return this.addItem(at);
    if (/^ {0,3}</.test(line)) {
      if (COMMENT.test(line)) return this.add('comment', at, this.find(/-->/, at) + 1);
      const closing = ENCLOSED_HTML.find(([opening]) => opening.test(line))?.[1];
      if (closing) return this.add('inert', at, this.find(closing, at) + 1);
      if (OPENS_HTML.test(line)) return this.add('inert', at, this.find(BLANK, at));
    }
    if (DEFINITION.test(line)) return this.add(continuesBare ? 'bare' : 'definition', at, at + 1);
    return this.addProse(at);
  }

  private addProse(at: number): number {
    const underline = this.findUnderline(at);
    if (underline !== undefined) return this.add('prose', at, underline + 1);
    return this.isInItemProse ? this.add('bare', at, at + 1) : this.add('prose', at, this.find(ENDS_PARAGRAPH, at + 1));
  }

  private findUnderline(from: number): number | undefined {
    if (from < this.noUnderlineBefore || ENDS_UNDERLINED_HEADING.test(this.lines[from] ?? '')) return undefined;
    for (let at = from + 1; ; at += 1) {
      const line = this.lines[at] ?? '';
      if (UNDERLINE.test(line)) return at;
      this.noUnderlineBefore = at;
      if (ENDS_UNDERLINED_HEADING.test(line)) return undefined;
    }
  }

  private addQuote(from: number): number {
    let [start, at, canContinue] = [from, from, false];
    const close = (): number =>
      this.add(
        'quote',
        start,
        at,
        this.lines.slice(start, at).map((line) => line.replace(QUOTE, '')),
      );
    for (let line = this.lines[at]; line !== undefined; line = this.lines[++at]) {
      const content = line.replace(QUOTE, '');
      if (content !== line) canContinue = content !== '' && !CODE.test(content) && !FENCE.test(content);
      else if (!canContinue || ENDS_PARAGRAPH.test(line) || COMMENT.test(line)) break;
      // Continuation lines without a marker are parsed separately from the lines before them.
      else if (QUOTE.test(this.lines[at - 1] ?? '') && !CODE.test(line)) start = close();
    }
    return close();
  }

  private addItem(from: number): number {
    this.isInItemProse = false;
    const first = this.lines[from] ?? '';
    const marker = BULLET.exec(first)?.[0].length ?? 0;
    let previous = first.slice(marker);
    let afterBlank = BLANK.test(previous);
    if (afterBlank && BLANK.test(this.lines[from + 1] ?? '')) return this.add('item', from, from + 2, []);
    const gap = afterBlank || getIndent(previous) > 4 ? 1 : getIndent(previous);
    const indent = marker + gap;
    const inner = [previous.replace(/^\t/, '   ').slice(gap)];
    for (let line = this.lines[from + 1]; line !== undefined; line = this.lines[from + inner.length]) {
      if (getIndent(line) < indent && ENDS_ITEM.test(line)) break;
      const spaced = line.includes('\t') ? line.replaceAll('\t', '    ') : line;
      const isBlank = line.trim() === '';
      const isIndented = isBlank || getIndent(spaced) >= indent;
      const endsItem = getIndent(previous) >= 4 || (getIndent(previous) < indent && STARTS_NEW_BLOCK.test(previous));
      if (!isIndented && (afterBlank || endsItem)) break;
      inner.push(isIndented ? spaced.slice(indent) : line);
      afterBlank ||= isBlank;
      previous = spaced.slice(indent);
    }
    return this.add('item', from, from + inner.length, inner);
  }
}

export const splitMarkdownBlocks = (lines: readonly string[], isItem = false): MarkdownBlock[] =>
  new BlockSplitter(lines, isItem).split();
