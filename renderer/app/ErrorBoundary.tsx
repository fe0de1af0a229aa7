import { Component, type ReactNode } from 'react';
import { toProblem, type Problem } from '../../shared/base/errors.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { ProblemNote } from '../ui/Note.tsx';

/** A fault in one screen must not leave a blank window. */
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
