import { useEffect, useState } from 'react';
import type { CommandInput, CommandName, CommandResult } from '../../core/api/commands/table.ts';
import { toProblem, type Problem } from '../../shared/base/errors.ts';
import { callCommand } from './client.ts';

export interface CommandState<Result> {
  readonly result?: Result;
  readonly problem?: Problem;
}

/** Runs a command whenever the input or `revision` changes. If only the revision changes, the old result stays meanwhile. */
export function useCommand<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
  revision = '',
): CommandState<CommandResult<Name>> {
  const question = JSON.stringify(input);
  const [answer, setAnswer] = useState<CommandState<CommandResult<Name>> & { question?: string }>({});
  useEffect(() => {
    let wanted = true;
    callCommand(name, JSON.parse(question) as CommandInput<Name>).then(
      (result) => wanted && setAnswer({ question, result }),
      (error: unknown) => wanted && setAnswer({ question, problem: toProblem(error) }),
    );
    return () => void (wanted = false);
  }, [name, question, revision]);
  return answer.question === question ? answer : {};
}

/** For an input that changes as the user types. The previous result stays until the next one is ready. */
export function useLatestCommand<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
  revision: string,
): CommandState<CommandResult<Name>> {
  const answer = useCommand(name, input, revision);
  const [last, setLast] = useState(answer);
  const isNew = answer.result !== undefined || answer.problem !== undefined;
  if (isNew && answer !== last) setLast(answer);
  return isNew ? answer : last;
}

export interface AsyncAction {
  readonly busy: boolean;
  readonly problem: Problem | undefined;
  readonly run: (work: () => Promise<unknown>) => void;
}

/** For a button whose work takes a moment and may fail. */
export function useAsyncAction(): AsyncAction {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  const run = (work: () => Promise<unknown>): void => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, problem: toProblem(error) }),
    );
  };
  return { busy: state.busy, problem: state.problem, run };
}
