// Finds the workspace's text in a request. OpenClaw marks where that starts, but not where it ends.
import { listOf, tableOf } from '../../base/table.ts';
import type { Host } from '../common/boot/host.ts';
import { messageTexts } from '../common/verify/data.ts';
import type { Sent, SentFile } from '../common/verify/launch.ts';
import { asSent, countedText } from './budget.ts';
import { nearestRelease } from './releases.ts';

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
/** One release puts this warning above the files. It is not part of the workspace's text. */
const WARNING = /^⚠ Bootstrap truncation warning:\n(?:- .*\n)*/m;

const lineFrom = (text: string, from: number): string => text.slice(from).split('\n', 1).join('');

const lastFileIn = (text: string, { workspace }: Workspace): number => text.lastIndexOf(`\n## ${workspace}/`);

function lastSource(text: string, host: Workspace): string {
  const at = lastFileIn(text, host);
  return at < 0 ? '' : (host.read(lineFrom(text, at + '\n## '.length)) ?? '');
}

/** A file may use the same headings as OpenClaw. A heading belongs to the file if the same line follows it there. */
function endOfFiles(text: string, lastText: string, host: Workspace): number {
  const [lastFile, source] = [lastFileIn(text, host), lastText.replaceAll('\r\n', '\n')];
  const ends = FOLLOWERS.flatMap((heading) => {
    const at = text.lastIndexOf(`\n${heading}\n`);
    return at > lastFile && !source.includes(`${heading}\n${lineFrom(text, at + heading.length + 2)}`) ? [at] : [];
  });
  return Math.min(text.length, ...ends);
}

/** Files are trimmed, but deleting the stock heartbeat prompt from the end of one can leave trailing line breaks. */
function endingOf(source: string, version: string): string {
  const release = nearestRelease(version);
  const sent = release.trimsLastFile ? '' : asSent(countedText(source), release);
  const ending = /(?<!\n)\n+$/.exec(sent)?.[0] ?? '';
  // If the file is only line breaks, they follow the line break that ends its heading.
  return sent !== '' && ending === sent ? `\n${ending}` : ending;
}

function section(text: string, host: Workspace, version: string): Sent {
  const source = lastSource(text, host);
  const all = text.slice(0, endOfFiles(text, source, host));
  // Any other blank lines before the next section are the runtime's.
  const whole = all.slice(0, all.replace(/(?<!\n)\n+$/, '').length + endingOf(source, version).length);
  const heading = `\n## ${host.workspace}/`;
  const [above = '', ...entries] = whole.split(heading);
  const files = entries.map((entry): SentFile => {
    const name = lineFrom(entry, 0);
    return { name, injected: entry.slice(name.length + 1) };
  });
  return { prompt: `${`${above}\n`.replace(WARNING, '').slice(0, -1)}${whole.slice(above.length)}\n`, files };
}

export function readRequest(request: unknown, host: Workspace, version: string): Sent {
  const messages = listOf(tableOf(request).messages);
  return readSystemPrompt(
    messageTexts(messages.filter((message) => tableOf(message).role !== 'user')).join('\n'),
    host,
    version,
  );
}

export function readSystemPrompt(system: string, host: Workspace, version: string): Sent {
  // Some releases keep the files that change often in a second section, further down.
  const [steady, dynamic] = [system.indexOf(STEADY), system.lastIndexOf(DYNAMIC)];
  const starts = [steady, ...(dynamic > steady ? [dynamic] : [])].filter((at) => at >= 0);
  const sections = starts.map((from, turn) => section(system.slice(from + 1, starts[turn + 1]), host, version));
  return { prompt: sections.map(({ prompt }) => prompt).join('\n'), files: sections.flatMap(({ files }) => files) };
}
