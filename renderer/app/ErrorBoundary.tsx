import { Component, type ReactNode } from 'react';
import { toProblem, type Problem } from '../../shared/base/errors.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { ProblemNote } from '../ui/Note.tsx';

/** Shows an error from one screen, which would otherwise leave the whole window blank. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { problem?: Problem }> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown): { problem: Problem } {
    return { problem: toProblem(error) };
  }

  override render(): ReactNode {
    if (!this.state.problem) return this.props.children;
    return (
      <EmptyState title="This screen cannot be shown">
        <ProblemNote problem={this.state.problem} />
      </EmptyState>
    );
  }
}
