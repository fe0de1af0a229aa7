import type { ReactNode } from 'react';
import { isLosing } from '../../shared/boot/boot.ts';
import { sectionsLostIn } from '../../shared/boot/coverage.ts';
import { named } from '../../shared/text/wording.ts';
import { Button } from '../ui/Button.tsx';
import type { Outlook } from './outlook.ts';

/** For each file that is cut, the sections that it costs. */
export function LostText({
  outlook: { boot, forecast },
  onOpen,
  onFit,
}: {
  outlook: Outlook;
  onOpen: (name: string) => void;
  onFit: ((name: string) => void) | undefined;
}): ReactNode {
  const losing = boot.files.filter(isLosing);
  if (losing.length === 0) return null;
  return (
    <section className="stack">
      <h2>What the agent never reads</h2>
      {losing.map((file) => {
        const sections = sectionsLostIn(file, forecast.source.files[file.name]);
        const titles = (whole: boolean): string[] =>
          sections.filter((section) => section.whole === whole).map((section) => section.title);
        return (
          <div key={file.name} className="card cluster">
            <p className="grow">
              <strong>{file.name}</strong> {titles(true).length > 0 && `loses ${named(titles(true))}. `}
              {titles(false).length > 0 && (
                <span className="muted">
                  {titles(true).length > 0 && 'It '}loses part of {named(titles(false))}.
                </span>
              )}
            </p>
            {forecast.sources[file.name] && <Button onClick={() => onOpen(file.name)}>See the cut</Button>}
            {onFit && <Button onClick={() => onFit(file.name)}>Make it fit…</Button>}
          </div>
        );
      })}
    </section>
  );
}
