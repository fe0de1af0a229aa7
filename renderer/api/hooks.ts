import { useEffect, useState } from 'react';
import type { CommandName, InputOf, ResultOf } from '../../core/api/commands/table.ts';
import { problemOf, type Problem } from '../../shared/base/errors.ts';
import { call } from './client.ts';

export interface Answer<Result> {
  readonly result?: Result;
  readonly problem?: Problem;
}

/** Asks again when the input or `revision` changes. The last answer stays while only the revision does, so nothing flickers. */
export function useAnswer<Name extends CommandName>(
  name: Name,
  input: InputOf<Name>,
  revision = '',
): Answer<ResultOf<Name>> {
  const question = JSON.stringify(input);
  const [answer, setAnswer] = useState<Answer<ResultOf<Name>> & { question?: string }>({});
  useEffect(() => {
    let wanted = true;
    call(name, JSON.parse(question) as InputOf<Name>).then(
      (result) => wanted && setAnswer({ question, result }),
      (error: unknown) => wanted && setAnswer({ question, problem: problemOf(error) }),
    );
    return () => void (wanted = false);
  }, [name, question, revision]);
  return answer.question === question ? answer : {};
}

/** For an input that changes as one types: the last answer stays until the next is there. */
export function useLatestAnswer<Name extends CommandName>(
  name: Name,
  input: InputOf<Name>,
  revision: string,
): Answer<ResultOf<Name>> {
  const answer = useAnswer(name, input, revision);
  const [last, setLast] = useState(answer);
  const isNew = answer.result !== undefined || answer.problem !== undefined;
  if (isNew && answer !== last) setLast(answer);
  return isNew ? answer : last;
}

export interface Action {
  readonly busy: boolean;
  readonly problem: Problem | undefined;
  readonly run: (work: () => Promise<unknown>) => void;
}

/** For a button whose work takes a moment and may fail. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  const run = (work: () => Promise<unknown>): void => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, problem: problemOf(error) }),
    );
  };
  return { busy: state.busy, problem: state.problem, run };
}
