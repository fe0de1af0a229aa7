// The two ways to ask for a line's story: by a phrase, or by its place in the editor.
import { StewardError } from '../../../shared/base/errors.ts';
import { getContentFolder, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { formatShortList, truncate } from '../../../shared/base/text/format.ts';
import { isBlank } from '../../../shared/base/text/lines.ts';
import { normalizePhrase } from '../../../shared/preview/trace/find.ts';
import { getLines } from '../../../shared/review/history/blame.ts';
import type { LineMatch, LineStory } from '../../../shared/review/history/story.ts';
import type { Context } from '../../platform/context.ts';
import { Fleet } from '../repository/fleet.ts';
import { loadStoryAgent, type StoryAgent } from './agent.ts';
import { findLines } from './find-lines.ts';
import { tellStory } from './story.ts';

const MAX_OTHERS_LISTED = 20;

interface PhraseQuery {
  readonly root: string;
  readonly agent: string;
  readonly text: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly limit: number;
}

function createNoMatchError({ fleet, name }: StoryAgent, text: string): StewardError {
  const needle = normalizePhrase(text);
  const folders = Object.entries(fleet.files).flatMap(([file, content]) => {
    const folder = getContentFolder(file);
    return [SHARED_FOLDER, '', `agents/${name}/`].includes(folder) || !normalizePhrase(content).includes(needle)
      ? []
      : folder;
  });
  const others = [...new Set(folders)].map((folder) => folder.slice('agents/'.length, -1));
  return new StewardError(
    'missing',
    `No line of ${name} has “${truncate(text, 100)}”: not in its files, its inbox or its rejections.`,
    others.length > 0
      ? `The files of ${formatShortList(others)} have it. Give that agent’s name instead.`
      : `Try fewer words, or run \`steward pull\` if the line is new. \`steward history agents/${name}\` lists the earlier versions.`,
  );
}

/** Tells the stories of the best `limit` matches, and lists the next ones. */
export async function explainPhrase(
  context: Context,
  { root, agent: name, text, file, line, limit }: PhraseQuery,
): Promise<{ stories: LineStory[]; others: LineMatch[]; matches: number }> {
  if (normalizePhrase(text) === '')
    throw new StewardError('invalid', 'There is no text to look for.', 'Give some words of the line.');
  const agent = await loadStoryAgent(Fleet.read(context, root), name);
  const all = findLines(agent, text);
  if (all.length === 0) throw createNoMatchError(agent, text);
  const isInFile = (...paths: string[]): boolean => paths.some((path) => path.toLowerCase() === file?.toLowerCase());
  const found = all.filter((each) => (!file || isInFile(each.path, each.source)) && each.line === (line ?? each.line));
  if (found.length === 0)
    throw new StewardError(
      'missing',
      `That text is not at the place that you gave. It is in ${formatShortList(all.map((each) => [each.path, each.line ?? []].flat().join(':')))}.`,
      'Give one of those, or leave out --file and --line.',
    );
  const stories: LineStory[] = [];
  for (const each of found.slice(0, limit)) stories.push(await tellStory(agent, each));
  const others = found
    .slice(limit, limit + MAX_OTHERS_LISTED)
    .map((each) => ({ path: each.path, line: each.line, text: each.text, state: each.state }));
  return { stories, others, matches: found.length };
}

export interface LineQuery {
  readonly root: string;
  readonly agent: string;
  /** A path in the open project. */
  readonly path: string;
  readonly line: number;
  readonly draft?: string | undefined;
}

export function getQueriedLine(fileText: string | undefined, { path, line }: LineQuery): string {
  const text = getLines(fileText)[line - 1];
  if (text !== undefined && !isBlank(text)) return text;
  throw new StewardError('missing', `${path} has no text on line ${line}.`, 'Choose a line that is not empty.');
}

export async function explainFleetLine(context: Context, query: LineQuery): Promise<LineStory> {
  const { path: source, line, draft } = query;
  const agent = await loadStoryAgent(Fleet.read(context, query.root), query.agent);
  const fileText = draft ?? agent.fleet.files[source];
  const [path, text] = [agent.getWorkspacePath(source), getQueriedLine(fileText, query)];
  return tellStory(
    agent,
    { path, source, line, text, fileText, state: agent.isNote(source) ? 'note' : 'approved' },
    draft,
  );
}
