import path from 'node:path';
import type { Command } from 'commander';
import type { ResultOf } from '../core/api/commands/table.ts';
import { explain } from '../core/platform/disk/errors.ts';
import { count } from '../shared/base/text/wording.ts';
import { foundLine, isGone } from '../shared/review/memory/found.ts';
import { fail, localTime } from './output.ts';
import { define, inFleet } from './run.ts';

export const decisionLines = ({
  id,
  agent,
  time,
  task,
  decision,
  reasoning,
  restsOn,
  isInferred,
  supersededBy,
}: ResultOf<'memory.decisions'>['decisions'][number]): string[] => [
  `${id}  ${localTime(time)}  ${agent}, on “${task}”${supersededBy ? `, superseded by ${supersededBy}` : ''}`,
  `  ${decision}`,
  `  Why: ${reasoning}`,
  ...restsOn
    .filter(({ since }) => isGone(since))
    .map(
      ({ since, path: file, text }) =>
        `  It ${isInferred ? 'had just read' : 'rests on'} this, since ${since}, in ${file}: ${text}`,
    ),
  '',
];

export function addMemoryCommands(program: Command): void {
  define(
    program
      .command('mcp')
      .description(
        'serve search, briefings and the rest to the workspace’s agent, over stdio; `agent connect` sets it up',
      )
      .option('--workspace <dir>', 'the agent’s workspace', '.')
      .option('--state <dir>', 'Steward’s own folder, in place of $STEWARD_HOME'),
    'steward mcp --workspace ~/.openclaw/workspace',
    async (run, { workspace, state = run.context.stateFolder }: { workspace: string; state?: string }) => {
      const context = { ...run.context, stateFolder: path.resolve(state) };
      await import('./mcp.ts')
        .then(({ serveMcp }) => serveMcp(context, path.resolve(workspace)))
        .catch((error: unknown) => fail(explain(error)));
      return undefined;
    },
  );

  define(
    inFleet(program.command('search'))
      .description('search all agents’ files and decisions, as they search their own')
      .argument('<query...>', 'a question, or a few words')
      .option('--agent <name>', 'only what this agent finds now, as of the last pull'),
    'steward search when is payroll',
    async (run, query: string[], { agent }: { agent?: string }) => {
      const result = await run.call('memory.search', { root: run.root, query: query.join(' '), agent, most: 10 });
      const lines = result.results.map(
        (found) => `${found.agent ?? 'shared'}: ${foundLine(found)}${found.isDeployed ? '' : ' Not deployed.'}`,
      );
      return { json: result, lines: lines.length > 0 ? lines : ['Nothing was found.'] };
    },
  );

  define(
    inFleet(program.command('unsearch'))
      .description('keep a file out of an agent’s search and briefings')
      .argument('<agent>', 'the agent')
      .argument('<path>', 'as its workspace names it, or a glob')
      .option('--undo', 'let it be searched again'),
    'steward unsearch ops "memory/people/**"',
    async (run, agent: string, file: string, { undo = false }: { undo?: boolean }) => {
      const result = await run.call('memory.setSearched', { root: run.root, agent, path: file, searched: undo });
      return {
        json: result,
        lines: [
          `From the next deployment, ${agent}’s search ${undo ? 'no longer leaves' : 'leaves'} out ${file}: ${count(result.files.length, 'file')} now.`,
        ],
        warnings: result.files.length === 0 && !undo ? [`No file of ${agent}’s is called so. Check the path.`] : [],
      };
    },
  );

  define(
    inFleet(program.command('briefing'))
      .description('what an agent would be told for a task, after the next deployment')
      .argument('<agent>', 'the agent')
      .argument('<task>', 'in a few words')
      .option('--budget <characters>', 'the most that it may take', Number, 4_000),
    'steward briefing ops "Restore the orders database"',
    async (run, agent: string, task: string, { budget }: { budget: number }) => {
      const result = await run.call('memory.briefing', { root: run.root, agent, task, budget });
      return { json: result, lines: [result.text] };
    },
  );

  define(
    inFleet(program.command('decisions'))
      .description('what the agents have decided, and why')
      .option('--agent <name>', 'only this agent’s')
      .option('--shaken', 'only those that rest on text since changed or rejected')
      .option('--share <id>', 'add this one to the decisions that all agents get'),
    'steward decisions --shaken',
    async (run, { agent, shaken, share }: { agent?: string; shaken?: boolean; share?: string }) => {
      if (share !== undefined) {
        const shared = await run.call('memory.shareDecision', { root: run.root, id: share });
        return { json: shared, lines: [`It is in ${shared.path}. All agents can find it after the next deployment.`] };
      }
      const decisions = (await run.call('memory.decisions', { root: run.root, agent })).decisions.filter(
        (each) => !shaken || each.isShaken,
      );
      return {
        json: { decisions },
        lines: decisions.length > 0 ? decisions.flatMap(decisionLines) : ['There is none.'],
      };
    },
  );
}
