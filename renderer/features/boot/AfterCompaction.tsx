import { useMemo, type ReactNode } from 'react';
import { count } from '../../../shared/base/text/wording.ts';
import { bootOf, type Forecast } from '../../../shared/preview/boot/forecast.ts';

export function AfterCompaction({ forecast }: { forecast: Forecast }): ReactNode {
  const { profile } = forecast;
  const refresh = useMemo(
    () =>
      forecast.profile.sessions.includes('after-compaction') ? bootOf(forecast, 'after-compaction').refresh : undefined,
    [forecast],
  );
  return (
    <section className="stack" aria-label="After compaction">
      <h2>After compaction</h2>
      <p className="muted">{profile.compaction}</p>
      {refresh && (
        <details>
          <summary>It also repeats {count(refresh.length, 'character')} in a message of its own</summary>
          <pre className="prompt card">{refresh}</pre>
        </details>
      )}
    </section>
  );
}
