import { sure } from '../errors.ts';
import { entriesOf } from '../text/entries.ts';
import { headingTitle, LIST_MARKER, spokenText } from '../text/markdown.ts';
import { parseDoc } from '../text/units.ts';

/** A rule of constraints.md, as far as the boot block needs it. */
export interface Constraint {
  readonly title: string;
  readonly severity?: string;
  /** The agents that it is for; absent for all. */
  readonly agents?: readonly string[];
  readonly reason: string;
}

const FIELD = /^\s*[-*+]\s+(severity|agents|command|mentions|path|tool|pattern|catches|ignores)\s*:(.*)$/is;

interface Section {
  /** Absent under the file's own title, which is no rule. */
  title?: string;
  readonly heading?: string;
  readonly fields: Map<string, string>;
  readonly prose: string[];
  readonly bullets: string[];
}

const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

function sectionsOf(source: string): Section[] {
  // Text pasted from a page has no-break spaces where its author typed ordinary ones.
  const doc = parseDoc(spokenText(source).replaceAll('\u00a0', ' '));
  const sections: Section[] = [{ fields: new Map(), prose: [], bullets: [] }];
  for (const { units } of new Set(entriesOf(doc))) {
    const [first, ...rest] = units.map((unit) => unit.text);
    const { level, index } = sure(units[0]);
    const section = sure(sections.at(-1));
    const [, name, value = ''] = FIELD.exec(sure(first)) ?? [];
    if (level) {
      const heading = headingTitle(sure(first));
      sections.push({
        heading,
        title: level === 1 && index === 0 ? undefined : heading,
        fields: new Map(),
        prose: [],
        bullets: [],
      });
    } else if (name) {
      section.fields.set(name.toLowerCase(), value.trim());
      section.title ??= section.heading;
      // A reason written straight under the last field, with no blank line, reads as part of that list item.
      if (rest.length > 0) section.prose.push(squeeze(rest.join(' ')));
    } else if (!/^[\s*_-]+$/.test(sure(first))) {
      const text = squeeze([sure(first).replace(LIST_MARKER, ''), ...rest].join(' '));
      (LIST_MARKER.test(sure(first)) ? section.bullets : section.prose).push(text);
    }
  }
  return sections;
}

/** Every heading is a constraint, and so is every plain bullet, and any prose that stands under no rule's heading. */
export function parseConstraints(source: string): Constraint[] {
  return sectionsOf(source).flatMap(({ title, fields, prose, bullets }) => {
    const names =
      fields
        .get('agents')
        ?.split(',')
        .map((name) => name.trim().toLowerCase())
        .filter(Boolean) ?? [];
    const scope = {
      severity: fields.get('severity')?.toLowerCase(),
      agents: names.length === 0 || names.includes('all') ? undefined : names,
    };
    const plain = (title ? bullets : [...prose, ...bullets]).map((text) => ({ ...scope, title: text, reason: '' }));
    return title ? [{ ...scope, title, reason: prose.join(' ') }, ...plain] : plain;
  });
}

export const appliesTo = (constraint: Constraint, agent: string): boolean =>
  constraint.agents?.includes(agent.toLowerCase()) ?? true;
