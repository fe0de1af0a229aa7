import type { Slot } from './discovery.ts';

export interface Entry {
  readonly slot: Slot;
  readonly path: string;
  readonly text: string;
}

const tagged = (tag: string, text: string): string => text && `<${tag}>\n${text}\n</${tag}>`;

const context = (...sections: string[]): string => tagged('loaded_context', sections.filter(Boolean).join('\n'));

const INDEX = 'Private Project Memory Index';

/** The end of the system instruction, then the part of the first user message. */
export function promptOf(entries: readonly Entry[]): string {
  const textFor = (wanted: Slot): string =>
    entries
      .filter(({ slot }) => slot === wanted)
      .map(({ path, text }) => `--- Context from: ${path} ---\n${text}\n--- End of Context from: ${path} ---`)
      .join('\n\n');
  const [global, memory] = [textFor('global'), textFor('memory')];
  const index = `--- ${INDEX} (private, not committed to repo) ---\n${memory}\n--- End ${INDEX} ---`;
  return [
    memory ? context(tagged('global_context', global), tagged('user_project_memory', index)) : context(global),
    context(tagged('extension_context', textFor('extension')), tagged('project_context', textFor('project'))),
  ]
    .filter(Boolean)
    .join('\n\n');
}
