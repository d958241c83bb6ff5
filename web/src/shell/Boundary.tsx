import { Component, type ReactNode } from "react";
import { Empty } from "../ui/feedback";

interface Props {
  path: string;
  children: ReactNode;
}

/** Keeps a fault in one page from blanking the whole window. Going to another page tries again. */
export class Boundary extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidUpdate(before: Props): void {
    if (this.state.error && before.path !== this.props.path) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    return this.state.error ? <Empty title="This page could not be shown">{this.state.error.message}</Empty> : this.props.children;
  }
}
