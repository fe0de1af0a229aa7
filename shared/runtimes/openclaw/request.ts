// Finds the workspace's text in a request. OpenClaw marks where that starts, but not where it ends.
import { asArray, asRecord } from '../../base/unknown-values.ts';
import type { Host } from '../common/boot/host.ts';
import type { SentFile, SentPrompt } from '../common/verify/launch.ts';
import { getMessageTexts } from '../common/verify/model-api.ts';
import { toCountedText, toSentText } from './budget.ts';
import { getOpenClawRelease } from './releases.ts';

type WorkspaceReader = Pick<Host, 'workspace' | 'read'>;

const STATIC_HEADING = '\n# Project Context\n';
const DYNAMIC_HEADING = '\n# Dynamic Project Context\n';
/** The runtime's own sections that can follow the last file. */
const FOLLOWING_HEADINGS = [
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

const getRestOfLine = (text: string, from: number): string => text.slice(from).split('\n', 1).join('');

const findLastFile = (text: string, { workspace }: WorkspaceReader): number => text.lastIndexOf(`\n## ${workspace}/`);

function readLastFile(text: string, host: WorkspaceReader): string {
  const at = findLastFile(text, host);
  return at < 0 ? '' : (host.read(getRestOfLine(text, at + '\n## '.length)) ?? '');
}

/** A file may contain the same headings as OpenClaw. A heading is the file's if the file has it with the same next line. */
function findEndOfFiles(text: string, lastText: string, host: WorkspaceReader): number {
  const [lastFile, source] = [findLastFile(text, host), lastText.replaceAll('\r\n', '\n')];
  const ends = FOLLOWING_HEADINGS.flatMap((heading) => {
    const at = text.lastIndexOf(`\n${heading}\n`);
    return at > lastFile && !source.includes(`${heading}\n${getRestOfLine(text, at + heading.length + 2)}`) ? [at] : [];
  });
  return Math.min(text.length, ...ends);
}

/** Files are trimmed, but deleting the stock heartbeat prompt from the end of a file can leave trailing line breaks. */
function getTrailingNewlines(source: string, version: string): string {
  const release = getOpenClawRelease(version);
  const sent = release.trimsLastFile ? '' : toSentText(toCountedText(source), release);
  const ending = /(?<!\n)\n+$/.exec(sent)?.[0] ?? '';
  // If the file is only line breaks, they follow the line break that ends its heading.
  return sent !== '' && ending === sent ? `\n${ending}` : ending;
}

function parseSection(text: string, host: WorkspaceReader, version: string): SentPrompt {
  const source = readLastFile(text, host);
  const all = text.slice(0, findEndOfFiles(text, source, host));
  // Any other blank lines before the next section are the runtime's.
  const whole = all.slice(0, all.replace(/(?<!\n)\n+$/, '').length + getTrailingNewlines(source, version).length);
  const heading = `\n## ${host.workspace}/`;
  const [above = '', ...entries] = whole.split(heading);
  const files = entries.map((entry): SentFile => {
    const name = getRestOfLine(entry, 0);
    return { name, injected: entry.slice(name.length + 1) };
  });
  return { prompt: `${`${above}\n`.replace(WARNING, '').slice(0, -1)}${whole.slice(above.length)}\n`, files };
}

export function parseOpenClawRequest(request: unknown, host: WorkspaceReader, version: string): SentPrompt {
  const messages = asArray(asRecord(request).messages);
  const system = getMessageTexts(messages.filter((message) => asRecord(message).role !== 'user')).join('\n');
  return parseOpenClawPrompt(system, host, version);
}

export function parseOpenClawPrompt(system: string, host: WorkspaceReader, version: string): SentPrompt {
  // Some releases keep the files that change often in a second section, further down.
  const [staticStart, dynamicStart] = [system.indexOf(STATIC_HEADING), system.lastIndexOf(DYNAMIC_HEADING)];
  const starts = [staticStart, ...(dynamicStart > staticStart ? [dynamicStart] : [])].filter((at) => at >= 0);
  const sections = starts.map((from, index) => parseSection(system.slice(from + 1, starts[index + 1]), host, version));
  return { prompt: sections.map(({ prompt }) => prompt).join('\n'), files: sections.flatMap(({ files }) => files) };
}
