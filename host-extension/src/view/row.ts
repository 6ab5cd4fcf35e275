import type { StatusItem } from '@vscode-mcp/api';
import type { Allowance } from '@vscode-mcp/core';
import type { PendingApproval } from '../approvals/approvals';

/** A line of a view, as plain data. */
export interface Row {
  /** Unique among its siblings, and the same after a redraw. The default is the label. */
  readonly key?: string;
  readonly label: string;
  readonly description?: string;
  readonly tooltip?: string;
  /** A codicon's name, and perhaps the id of a theme colour. */
  readonly icon?: readonly [name: string, color?: string];
  /** A command's id, or a function. */
  readonly onClick?: string | (() => unknown);
  readonly children?: () => Row[] | Promise<Row[]>;
  readonly isOpen?: boolean;
  /** Gives it a check box that switches these tools on and off. */
  readonly toggle?: { readonly isOn: boolean; toolNames(): Promise<string[]> };
  /** What its buttons act on. The manifest picks them by `kind`. */
  readonly subject?: RowTarget;
}

export type RowTarget =
  | { readonly kind: 'request'; readonly approval: PendingApproval }
  | { readonly kind: 'call' | 'undoable'; readonly id: string }
  | { readonly kind: 'status'; readonly item: StatusItem }
  | { readonly kind: 'trust'; readonly clientName: string }
  | { readonly kind: 'allowance'; readonly allowance: Allowance };

export const COLORS = {
  good: 'testing.iconPassed',
  bad: 'testing.iconFailed',
  waiting: 'list.warningForeground',
  changed: 'charts.blue',
  quiet: 'descriptionForeground',
};

export function joined(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
