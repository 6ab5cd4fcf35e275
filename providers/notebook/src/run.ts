import type { Call } from '@vscode-mcp/api';
import {
  deferred,
  DisposableStore,
  TIMED_OUT,
  SerialQueue,
  within,
  type PlannedCall,
} from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import { hasEnded, type CellMarks } from './cell-marks';
import { START_MS, WIND_DOWN_MS } from './delays';
import { kindOf } from './describe';
import { cellAt, unchangedCheck, sourceOf, staleReason, type OpenNotebook } from './open';
import type { Page } from './outputs';
import { bringIntoView, cancelCells, startCells } from './internals/run-cells';

/** One start at a time, since each stands in for the editor's picker. */
const starts = new SerialQueue();

export interface RunPlan {
  readonly opened: OpenNotebook;
  readonly cells: readonly vscode.NotebookCell[];
  assertUnchanged(): void;
}

export function planRun(opened: OpenNotebook, number: number | undefined): PlannedCall<RunPlan> {
  const { notebook, file, name } = opened;
  if (opened.isStale) throw new Error(staleReason(opened));
  const asked = number === undefined ? notebook.getCells() : [cellAt(opened, number)];
  const cells = asked.filter((cell) => kindOf(cell) === 'code' && sourceOf(cell).trim());
  const which = number === undefined ? 'all cells' : `cell ${number}`;
  if (cells.length === 0) throw new Error(`There is no code to run in ${which} of ${name}.`);
  return {
    target: `${which} of ${name}, in its kernel`,
    commands: cells.map((cell) => ({
      command: sourceOf(cell),
      // Never a shell's own name: rules for commands cannot tell what a kernel does with a line.
      shell: `${cell.document.languageId} kernel`,
      cwd: path.dirname(file),
    })),
    reads: [file],
    plan: { opened, cells, assertUnchanged: unchangedCheck(opened, cells) },
  };
}

/** Runs the cells, and puts on the page what each printed and how it ended. */
export async function runCells(
  plan: RunPlan,
  { marks, page, timeoutMs }: { marks: CellMarks; page: Page; timeoutMs: number },
  call: Call,
): Promise<void> {
  const { cells, opened } = plan;
  const watch = new RunWatch(opened.notebook, cells);
  const end = (): { code: number } => ({
    code: cells.every((cell) => cell.executionSummary?.success) ? 0 : 1,
  });
  let [isOver, goesOn] = [false, false];
  try {
    const { handled } = await starts.take(() => start(plan, watch, call));
    for (const cell of watch.queued) if (!hasEnded(cell)) marks.running.add(cell.document);
    call.progress({ message: `Running in the kernel of ${opened.name}` });
    handled.catch(watch.stopped.reject);
    isOver = (await within(watch.stopped.promise, timeoutMs, call.signal)) !== TIMED_OUT;
    goesOn = !isOver;
    if (isOver && !cells.every(hasEnded)) await within(handled, WIND_DOWN_MS);
  } finally {
    if (goesOn) call.reportRunning(watch.stopped.promise.finally(() => watch.dispose()).then(end));
    else watch.dispose();
    const left = [...watch.queued].filter((cell) => cell.index >= 0 && !hasEnded(cell));
    if (left.length > 0 && call.signal.reason === 'cancelled') {
      await bringIntoView(opened.notebook).then(() => cancelCells(left));
    }
    if (isOver || call.signal.reason === 'cancelled') {
      for (const { document } of left) marks.running.delete(document);
    }
  }
  if (opened.notebook.isClosed) throw new Error(`${opened.name} was closed while its cells ran.`);

  for (const cell of cells.filter(({ index }) => index >= 0)) {
    const state = watch.queued.has(cell) ? stateOf(cell, isOver) : 'was already running';
    page.addLine(`--- cell ${cell.index + 1}: ${state}`);
    // A cell that has not started still shows what it printed last time.
    if (hasEnded(cell) || watch.printed.has(cell)) page.addOutputs(cell.outputs);
  }
  if (isOver) return call.reportExit(end().code);
  page.addLine(
    `[STILL RUNNING — the kernel reported no end within ${timeoutMs / 1000}s. It goes on: see the outputs with notebook_read.]`,
  );
}

async function start(
  { cells, opened, assertUnchanged }: RunPlan,
  watch: RunWatch,
  { signal }: Call,
): Promise<{ handled: Promise<unknown> }> {
  const { notebook, name } = opened;
  await bringIntoView(notebook);
  signal.throwIfAborted();
  assertUnchanged();
  const started = await within(startCells(cells, watch.begin()), START_MS);
  if (started === TIMED_OUT) {
    throw new Error(
      'The editor window does not respond, and may still run the cells. Look with notebook_read.',
    );
  }
  if (!started.hasKernel) {
    throw new Error(
      `Nothing was run: ${name} has no kernel. Ask the person to choose one with Select Kernel, at the top right of the notebook.`,
    );
  }
  if (watch.queued.size === 0) {
    throw new Error(
      'Nothing was started: the cell is already running, or the editor is still drawing the notebook. Look with notebook_read, then try again.',
    );
  }
  return started;
}

function stateOf(cell: vscode.NotebookCell, isOver: boolean): string {
  if (!hasEnded(cell))
    return isOver ? 'no result, as a cell before it did not succeed' : 'running or queued';
  const { success } = cell.executionSummary!;
  return success ? 'ok' : success === false ? 'failed' : 'stopped';
}

/** Follows cells from the editor's queue to their end, or to the first that does not succeed. */
class RunWatch extends DisposableStore {
  readonly queued = new Set<vscode.NotebookCell>();
  readonly printed = new Set<vscode.NotebookCell>();
  readonly stopped = deferred();

  constructor(
    private readonly notebook: vscode.NotebookDocument,
    private readonly cells: readonly vscode.NotebookCell[],
  ) {
    super();
  }

  /** Resolves once a cell is queued. */
  begin(): Promise<void> {
    const { workspace } = vscode;
    const first = deferred();
    this.add(
      workspace.onDidCloseNotebookDocument((it) => it === this.notebook && this.stopped.resolve()),
    );
    this.add(
      workspace.onDidChangeNotebookDocument(({ notebook, cellChanges }) => {
        if (notebook !== this.notebook) return;
        for (const { cell, executionSummary, outputs } of cellChanges) {
          if (!this.cells.includes(cell)) continue;
          if (outputs) this.printed.add(cell);
          // A cell that was running before has its number already.
          const isEmptied = executionSummary && executionSummary.executionOrder === undefined;
          if (isEmptied && !hasEnded(cell)) this.queued.add(cell);
        }
        if (this.queued.size === 0) return;
        first.resolve();
        const left = [...this.queued].filter(({ index }) => index >= 0);
        const hasFailed = left.some((cell) => hasEnded(cell) && !cell.executionSummary!.success);
        if (hasFailed || left.every(hasEnded)) this.stopped.resolve();
      }),
    );
    return first.promise;
  }
}
