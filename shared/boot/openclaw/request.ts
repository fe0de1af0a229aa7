// Finds the workspace's text in a request. OpenClaw marks where that starts, but not where it ends.
import { listOf, messageTexts, tableOf } from '../../verify/data.ts';
import type { Sent, SentFile } from '../../verify/launch.ts';

const STABLE = '\n# Project Context\n';
const DYNAMIC = '\n# Dynamic Project Context\n';
/** The runtime's own sections that can follow the last file. A file may use these headings too, so the last one counts. */
const FOLLOWERS = [
  '<!-- /openclaw:attempt:STABLE -->',
  '<!-- OPENCLAW_CACHE_BOUNDARY -->',
  '## Temporal Context',
  '## Silent Replies',
  '## Group Chat Context',
  '## Subagent Context',
  '## Heartbeats',
  '## Runtime',
];
/** One release puts this among the lines above the files. It is about the workspace's text, and not of it. */
const WARNING = /^⚠ Bootstrap truncation warning:\n(?:- .*\n)*/m;

function sectionsOf(system: string, heading: string): string[] {
  const stable = system.indexOf(STABLE);
  const dynamic = system.lastIndexOf(DYNAMIC);
  const starts = [stable, dynamic > stable ? dynamic : -1].filter((at) => at >= 0);
  return starts.map((from, turn) => {
    const text = system.slice(from + 1, starts[turn + 1]);
    const lastFile = text.lastIndexOf(heading);
    const ends = FOLLOWERS.map((line) => text.lastIndexOf(`\n${line}\n`)).filter((at) => at > lastFile);
    return text.slice(0, Math.min(text.length, ...ends) + 1);
  });
}

function filesIn(section: string, heading: string): SentFile[] {
  return section
    .replace(/\n$/, '')
    .split(heading)
    .slice(1)
    .map((entry) => {
      const [name = '', ...lines] = entry.split('\n');
      return { name, injected: lines.join('\n') };
    });
}

export function readRequest(request: unknown, workspace: string): Sent {
  const messages = listOf(tableOf(request).messages);
  const system = messageTexts(messages.filter((message) => tableOf(message).role !== 'user')).join('\n');
  const heading = `\n## ${workspace}/`;
  const sections = sectionsOf(system, heading).map((section) => {
    const firstFile = Math.max(0, section.indexOf(heading) + 1);
    return section.slice(0, firstFile).replace(WARNING, '') + section.slice(firstFile);
  });
  return { prompt: sections.join(''), files: sections.flatMap((section) => filesIn(section, heading)) };
}
