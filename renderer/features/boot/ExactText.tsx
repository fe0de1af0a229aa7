import type { ReactNode } from 'react';
import { formatList, formatNumber } from '../../../shared/base/text/format.ts';
import type { Boot } from '../../../shared/runtimes/common/boot/boot.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Note } from '../../ui/Note.tsx';

interface TextRun {
  readonly kind: '' | 'marker' | 'undecided';
  text: string;
}

/** The prompt exactly as it is sent. `undecided` has the lines that the agent wrote and nobody has approved. */
export function ExactText({ boot, undecided }: { boot: Boot; undecided: ReadonlySet<string> }): ReactNode {
  const markers = new Set(boot.files.flatMap((file) => file.markers));
  const unknown = boot.files.filter(({ status }) => status === 'unknown').map(({ name }) => name);
  const runs: TextRun[] = [];
  for (const text of boot.prompt.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const line = text.replace(/\r?\n$/, '');
    const kind = markers.has(line) ? 'marker' : undecided.has(line) ? 'undecided' : '';
    const last = runs.at(-1);
    if (last?.kind === kind) last.text += text;
    else runs.push({ kind, text });
  }

  return (
    <section className="stack" aria-label="Exact text">
      <div className="cluster">
        <p className="grow muted">
          The {formatNumber(boot.prompt.length)} characters that the runtime builds from this workspace.{' '}
          <mark className="marker">The runtime’s markers</mark>
          {undecided.size > 0 && (
            <>
              {' and '}
              <mark className="undecided">the agent’s undecided lines</mark>
            </>
          )}{' '}
          are highlighted.
        </p>
        <CopyButton text={boot.prompt} />
      </div>
      {unknown.length > 0 && <Note tone="amber">Steward cannot tell how much of {formatList(unknown)} loads.</Note>}
      <pre className="prompt card">
        {runs.map(({ kind, text }, index) =>
          kind ? (
            <mark key={index} className={kind}>
              {text}
            </mark>
          ) : (
            text
          ),
        )}
      </pre>
    </section>
  );
}
