import { useState, type ReactNode } from 'react';
import { splitLineTexts } from '../../../shared/base/text/lines.ts';
import type { DraftOverlap, OverlapResolution } from '../../../shared/base/text/merge-draft.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Excerpt, toPlainLine } from '../../ui/Excerpt.tsx';

const CHOICES: readonly (readonly [OverlapResolution, string])[] = [
  ['mine', 'Keep mine'],
  ['disk', 'Use the text on disk'],
  ['both', 'Keep both'],
];

function Side({ label, text }: { label: string; text: string }): ReactNode {
  const lines = splitLineTexts(text.replace(/\r?\n$/, '')).map((line) => toPlainLine({ text: line }));
  return (
    <div className="stack">
      <h3 className="label">{label}</h3>
      {text ? <Excerpt label={label} lines={lines} /> : <p className="card muted">These lines were deleted.</p>}
    </div>
  );
}

interface Props {
  readonly name: string;
  readonly overlaps: readonly DraftOverlap[];
  readonly onResolve: (resolutions: readonly OverlapResolution[]) => void;
  readonly onClose: () => void;
}

export function DiskConflictDialog({ name, overlaps, onResolve, onClose }: Props): ReactNode {
  const [chosen, setChosen] = useState<Readonly<Record<number, OverlapResolution>>>({});
  const resolutions = overlaps.flatMap((_, index) => chosen[index] ?? []);
  return (
    <Dialog
      wide
      title={`${name} changed on disk`}
      onClose={onClose}
      submit={{
        label: 'Merge',
        disabled: resolutions.length < overlaps.length,
        work: async () => onResolve(resolutions),
      }}
    >
      <p className="muted">
        Your draft and the file on disk changed the same lines. Choose what to keep. The rest is merged automatically.
      </p>
      {overlaps.map(({ mine, disk }, index) => (
        <section key={index} className="stack">
          <div className="sides clash">
            <Side label="Your draft" text={mine} />
            <Side label="On disk" text={disk} />
          </div>
          <div className="cluster">
            {CHOICES.map(([resolution, label]) => (
              <Button
                key={resolution}
                aria-pressed={chosen[index] === resolution}
                onClick={() => setChosen({ ...chosen, [index]: resolution })}
              >
                {label}
              </Button>
            ))}
          </div>
        </section>
      ))}
    </Dialog>
  );
}
