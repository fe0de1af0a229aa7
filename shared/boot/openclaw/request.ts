// Finds the workspace's text in a request. OpenClaw marks where that starts, but not where it ends.
import { listOf, tableOf } from '../../table.ts';
import { messageTexts } from '../../verify/data.ts';
import type { Sent, SentFile } from '../../verify/launch.ts';
import type { Host } from '../host.ts';

type Workspace = Pick<Host, 'workspace' | 'read'>;

const STEADY = '\n# Project Context\n';
const DYNAMIC = '\n# Dynamic Project Context\n';
/** The runtime's own sections that can follow the last file. */
const FOLLOWERS = [
  '<!-- /openclaw:attempt:STABLE -->',
  '<!-- OPENCLAW_CACHE_BOUNDARY -->',
  '## Control UI Embed',
  '## Conversation Context',
  '## Group Chat Context',
  '## Heartbeats',
  '## Messaging',
  '## Runtime',
  '## Silent Replies',
  '## Subagent Context',
  '## Temporal Context',
  '## Voice (TTS)',
];
/** One release puts this among the lines above the files. It is about the workspace's text, and not of it. */
const WARNING = /^⚠ Bootstrap truncation warning:\n(?:- .*\n)*/m;

const lineFrom = (text: string, from: number): string => text.slice(from).split('\n', 1).join('');

/** A file may use the runtime's headings too. One is the file's own if the file goes on from it in the same words. */
function endOfFiles(text: string, { workspace, read }: Workspace): number {
  const lastFile = text.lastIndexOf(`\n## ${workspace}/`);
  const source = lastFile < 0 ? '' : (read(lineFrom(text, lastFile + '\n## '.length)) ?? '').replaceAll('\r\n', '\n');
  const ends = FOLLOWERS.flatMap((heading) => {
    const at = text.lastIndexOf(`\n${heading}\n`);
    return at > lastFile && !source.includes(`${heading}\n${lineFrom(text, at + heading.length + 2)}`) ? [at] : [];
  });
  return Math.min(text.length, ...ends);
}

function section(text: string, host: Workspace): Sent {
  // Files are trimmed, so any blank lines before the next section are the runtime's.
  const whole = text.slice(0, endOfFiles(text, host)).replace(/(?<!\n)\n+$/, '');
  const heading = `\n## ${host.workspace}/`;
  const [above = '', ...entries] = whole.split(heading);
  const files = entries.map((entry): SentFile => {
    const name = lineFrom(entry, 0);
    return { name, injected: entry.slice(name.length + 1) };
  });
  return { prompt: `${`${above}\n`.replace(WARNING, '').slice(0, -1)}${whole.slice(above.length)}\n`, files };
}

export function readRequest(request: unknown, host: Workspace): Sent {
  const messages = listOf(tableOf(request).messages);
  return readSystemPrompt(
    messageTexts(messages.filter((message) => tableOf(message).role !== 'user')).join('\n'),
    host,
  );
}

export function readSystemPrompt(system: string, host: Workspace): Sent {
  // Some releases keep the files that change often in a second section, further down.
  const [steady, dynamic] = [system.indexOf(STEADY), system.lastIndexOf(DYNAMIC)];
  const starts = [steady, ...(dynamic > steady ? [dynamic] : [])].filter((at) => at >= 0);
  const sections = starts.map((from, turn) => section(system.slice(from + 1, starts[turn + 1]), host));
  return { prompt: sections.map(({ prompt }) => prompt).join('\n'), files: sections.flatMap(({ files }) => files) };
}
