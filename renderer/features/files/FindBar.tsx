import type { Editor } from '@tiptap/react';
import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { useEffect, useMemo, useState, type KeyboardEvent, type ReactNode, type Ref } from 'react';
import { splitBom, splitLineTexts } from '../../../shared/base/text/lines.ts';
import { IconButton } from '../../ui/Button.tsx';
import { setMarks, type FindMatch } from './editor/decorations.ts';
import { revealLine } from './editor/use-source-editor.ts';

const MAX_MATCHES = 5_000;

function findMatches(lines: readonly string[], query: string): FindMatch[] {
  if (query === '') return [];
  const pattern = new RegExp(query.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'), 'gi');
  const matches: FindMatch[] = [];
  for (const [line, text] of lines.entries()) {
    for (const { index, 0: matchText } of text.matchAll(pattern)) {
      if (matches.push({ line, from: index, to: index + matchText.length }) === MAX_MATCHES) return matches;
    }
  }
  return matches;
}

interface Props {
  readonly editor: Editor;
  readonly text: string;
  readonly input: Ref<HTMLInputElement>;
  readonly onClose: () => void;
}

export function FindBar({ editor, text, input, onClose }: Props): ReactNode {
  const [query, setQuery] = useState('');
  const [step, setStep] = useState(0);
  const lines = useMemo(() => splitLineTexts(splitBom(text)[1]), [text]);
  const matches = useMemo(() => findMatches(lines, query), [lines, query]);
  const index = Math.min(step, matches.length - 1);
  const isEmpty = matches.length === 0;

  useEffect(() => {
    setMarks(editor.view, { matches, current: matches[index] });
    return () => (editor.isDestroyed ? undefined : setMarks(editor.view, { matches: [] }));
  }, [editor, matches, index]);

  function show(all: readonly FindMatch[], at: number): void {
    const next = (at + all.length) % all.length || 0;
    const match = all[next];
    setStep(next);
    if (match) revealLine(editor, match.line, match.from, match.to);
  }
  function search(next: string): void {
    setQuery(next);
    show(findMatches(lines, next), 0);
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') show(matches, index + (event.shiftKey ? -1 : 1));
    if (event.key === 'Escape') onClose();
  }

  return (
    <search className="find cluster">
      <input
        ref={input}
        className="input"
        aria-label="Find"
        placeholder="Find"
        spellCheck={false}
        value={query}
        onChange={(event) => search(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <output className="muted">{query && (isEmpty ? 'Not found' : `${index + 1} of ${matches.length}`)}</output>
      <IconButton icon={ChevronUp} label="Previous match" disabled={isEmpty} onClick={() => show(matches, index - 1)} />
      <IconButton icon={ChevronDown} label="Next match" disabled={isEmpty} onClick={() => show(matches, index + 1)} />
      <IconButton icon={X} label="Close Find" onClick={onClose} />
    </search>
  );
}
