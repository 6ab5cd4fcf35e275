import { marker } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { CellMarks } from './cell-marks';
import { sourceOf } from './open';
import type { Page } from './outputs';

export function kindOf({ kind, document }: vscode.NotebookCell): 'code' | 'markdown' | 'raw' {
  if (kind === vscode.NotebookCellKind.Markup) return 'markdown';
  return document.languageId === 'raw' ? 'raw' : 'code';
}

export function describeCell(page: Page, cell: vscode.NotebookCell, marks: CellMarks): void {
  const { index, document, outputs, executionSummary } = cell;
  const kind = kindOf(cell);
  const order = executionSummary?.executionOrder;
  const facts = [
    kind,
    kind === 'code' && document.languageId,
    marks.running.has(document) && 'running',
    order !== undefined && `execution ${order}`,
  ];
  page.addLine(`--- cell ${index + 1} (${facts.filter(Boolean).join(', ')})`);
  page.addLine(sourceOf(cell));
  if (outputs.length === 0) return;
  page.addLine(`--- output of cell ${index + 1}`);
  if (marks.outdated.has(document)) {
    page.addLine(
      marker('may be stale', 'the cell has changed since it ran. Run it with notebook_run.'),
    );
  }
  page.addOutputs(outputs);
}
