import type { ReactNode } from 'react';
import { formatShortList } from '../../../shared/base/text/format.ts';
import { findBootFile, isCutOrDropped, type Boot } from '../../../shared/runtimes/common/boot/boot.ts';
import { findSectionsLostInBoot } from '../../../shared/runtimes/common/boot/coverage.ts';
import type { BootPreview } from '../../state/boot-preview.ts';
import { Button } from '../../ui/Button.tsx';

interface Props {
  readonly preview: BootPreview;
  /** The boot after the agent has made its requested edits. */
  readonly bootAfterEdits: Boot;
  readonly onOpen: (name: string) => void;
  readonly onFit: ((name: string) => void) | undefined;
}

/** Lists the sections that each cut file loses. */
export function LostText({ preview: { boot, forecast }, bootAfterEdits, onOpen, onFit }: Props): ReactNode {
  const cutFiles = boot.files.filter(isCutOrDropped);
  if (cutFiles.length === 0) return null;
  return (
    <section className="stack">
      <h2>What the agent never reads</h2>
      {cutFiles.map((file) => {
        const sections = findSectionsLostInBoot(file, forecast.source.files[file.name]);
        const titles = (whole: boolean): string[] =>
          sections.filter((section) => section.whole === whole).map(({ title }) => `“${title}”`);
        const edited = forecast.requested.includes(file.name) ? findBootFile(bootAfterEdits, file.name) : undefined;
        const isFixed = edited !== undefined && !isCutOrDropped(edited);
        return (
          <div key={file.name} className="card cluster">
            <p className="grow">
              <strong>{file.name}</strong> {titles(true).length > 0 && `loses ${formatShortList(titles(true))}. `}
              {titles(false).length > 0 && (
                <span className="muted">
                  {titles(true).length > 0 && 'It '}loses part of {formatShortList(titles(false))}.
                </span>
              )}
              {edited &&
                ` The agent has yet to make your edit, which ${isFixed ? 'fixes this' : 'leaves the file too long'}.`}
            </p>
            {!isFixed && forecast.sources[file.name] && <Button onClick={() => onOpen(file.name)}>See the cut</Button>}
            {!isFixed && !forecast.source.dropped?.includes(file.name) && onFit && (
              <Button onClick={() => onFit(file.name)}>Make it fit…</Button>
            )}
          </div>
        );
      })}
    </section>
  );
}
