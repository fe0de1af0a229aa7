import type { ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { splitBom } from '../../../shared/base/text/lines.ts';
import { getFrontMatterLength } from '../../../shared/base/text/markdown.ts';
import { replaceRawBytes } from '../../../shared/base/text/raw-bytes.ts';
import { enableKeyboardScroll } from '../../ui/scrolling.ts';

// Text from an agent must not trigger network requests. HTML in it is shown as plain text.
const COMPONENTS: Components = {
  img: ({ alt }) => <span className="muted">[Image{alt && `: ${alt}`}]</span>,
  a: ({ href = '', children }) =>
    /^https?:\/\//i.test(href) ? (
      <a className="link" href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      <span title={href}>{children}</span>
    ),
};

export function RenderedMarkdown({ text }: { text: string }): ReactNode {
  const [, body] = splitBom(replaceRawBytes(text));
  const frontMatter = body.slice(0, getFrontMatterLength(body));
  return (
    <article ref={enableKeyboardScroll} className="rendered" aria-label="Rendered view">
      {frontMatter && <pre>{frontMatter}</pre>}
      <Markdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {body.slice(frontMatter.length)}
      </Markdown>
    </article>
  );
}
