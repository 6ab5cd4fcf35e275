import type { Call, Tool } from '@vscode-mcp/api';
import { counted, defineTool, marker, type Writer } from '@vscode-mcp/base';
import type { CellMarks } from './cell-marks';
import { describeCell } from './describe';
import { applyEdit, planEdit } from './edit';
import { EditInput, ReadInput, RunInput } from './inputs';
import { cellAt, openNotebook, staleReason } from './open';
import { Page } from './outputs';
import { planRun, runCells } from './run';

/** For each cell's output, where a result holds several. */
const SHORT_OUTPUT_BYTES = 2000;

export function createTools(marks: CellMarks, writer: Writer): Tool[] {
  return [
    defineTool({
      name: 'notebook_read',
      description:
        "Use it, not the file, to see a notebook: each cell's source and live outputs, with pictures.",
      effect: 'read',
      input: ReadInput,
      prepare: ({ file }, context) => ({ reads: [context.resolvePath(file)] }),
      async run({ file, cell: number }, call) {
        const opened = await openNotebook(file, call);
        const { notebook, name } = opened;
        const cells = number === undefined ? notebook.getCells() : [cellAt(opened, number)];
        const page = pageFor(cells.length, call);
        page.addLine(
          `${name}: ${counted(notebook.cellCount, 'cell')}${notebook.isDirty ? ', unsaved' : ''}`,
        );
        if (opened.isStale) page.addLine(marker('may be stale', staleReason(opened)));
        for (const cell of cells) {
          describeCell(page, cell, marks);
          marks.unseen.delete(cell.document);
        }
        return { content: page.content };
      },
    }),
    defineTool({
      name: 'notebook_edit',
      description:
        'Changes one cell of a notebook and saves it, keeping ids, metadata and the kernel.',
      effect: 'write',
      input: EditInput,
      prepare: async (input, context) =>
        planEdit(input, await openNotebook(input.file, context), marks),
      run: (_input, call, plan) => applyEdit(plan, { writer, marks }, call),
    }),
    defineTool({
      name: 'notebook_run',
      description:
        "After changing a cell, run just that one in the person's live kernel, where variables last. Returns its outputs.",
      effect: 'execute',
      input: RunInput,
      prepare: async ({ file, cell }, context) => planRun(await openNotebook(file, context), cell),
      async run({ timeout_ms: timeoutMs }, call, plan) {
        const page = pageFor(plan.cells.length, call);
        await runCells(plan, { marks, page, timeoutMs }, call);
        return { content: page.content };
      },
    }),
  ];
}

function pageFor(cellCount: number, { maxOutputBytes }: Call): Page {
  return cellCount > 1
    ? new Page(SHORT_OUTPUT_BYTES, 'Read this cell alone for more.')
    : new Page(maxOutputBytes / 2, 'Have the cell print less.');
}
