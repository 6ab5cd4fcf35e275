import type { Disposable } from '@vscode-mcp/api';
import { DisposableStore, inert } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Breakpoints } from './breakpoints/breakpoints';
import { shownFrame, showStop } from './internals/quiet-stops';
import { frameToShow, type Frame } from './report/stack';
import type { Adapter } from './session/adapter';
import { localPath, type FileLine } from './session/bindings';
import type { Stop } from './session/pauses';
import type { DebugRun } from './session/run';
import type { DebugRuns } from './session/runs';

const SHOW_STOP = 'vscode-mcp.debug.showStop';
const CLEAR_EXCEPTIONS = 'vscode-mcp.debug.clearExceptions';
const MAX_NAME = 24;

/** What agents do in the debugger that the editor's own views do not bring to notice. */
export class StatusItems implements Disposable {
  private readonly listeners = new DisposableStore();
  private readonly items = new Map<DebugRun, vscode.StatusBarItem>();
  private readonly places = new WeakMap<Stop, FileLine>();

  constructor(
    private readonly runs: DebugRuns,
    breakpoints: Breakpoints,
  ) {
    const filter = this.listeners.add(createItem('exceptions', "Agents' Exception Breakpoint"));
    filter.command = CLEAR_EXCEPTIONS;
    filter.tooltip = 'An agent has the debugger stop at these exceptions. Click to turn that off.';
    [
      breakpoints.onDidChangeExceptions(() => {
        filter.text = `$(debug-breakpoint) ${breakpoints.exceptions} exceptions`;
        if (breakpoints.exceptions) filter.show();
        else filter.hide();
      }),
      runs.onDidAdd(({ adapter }) => this.notePlaces(adapter)),
      runs.onDidChange(() => this.draw()),
      vscode.commands.registerCommand(CLEAR_EXCEPTIONS, () => breakpoints.setExceptions(undefined)),
      vscode.commands.registerCommand(SHOW_STOP, (id: string) => this.show(id)),
    ].forEach((each) => this.listeners.add(each));
  }

  dispose(): void {
    this.listeners.dispose();
    for (const item of this.items.values()) item.dispose();
  }

  /** The editor asks for the stack at every stop, so nothing more need be asked. */
  private notePlaces(adapter: Adapter): void {
    adapter.onDidAnswer(({ request: { command, arguments: args }, response }) => {
      if (command !== 'stackTrace' || args.startFrame) return;
      const stop = adapter.pauses.causedBy(args.threadId);
      const frames: Frame[] = response.body?.stackFrames ?? [];
      if (!stop || (frames.length === 1 && this.places.has(stop))) return;
      const frame = frameToShow(frames, stop);
      if (frame?.source?.path)
        this.places.set(stop, { file: localPath(frame.source.path), line: frame.line });
    });
  }

  private draw(): void {
    const driven = this.runs.live.filter(({ driver }) => driver);
    for (const [run, item] of this.items) {
      if (driven.includes(run)) continue;
      item.dispose();
      this.items.delete(run);
    }
    for (const run of driven) {
      const stop = run.isTraced ? undefined : run.paused.at(-1)?.stop;
      const place = stop && this.places.get(stop);
      const what = place
        ? `${inert(path.basename(place.file), MAX_NAME)}:${place.line}`
        : inert(run.name, MAX_NAME);
      const text = `$(debug-${stop ? 'pause' : 'alt-small'}) ${inert(run.driver!.name, MAX_NAME)}: ${what}`;
      const item = this.items.get(run) ?? createItem(run.id, "An Agent's Debug Session");
      if (item.text === text) continue;
      this.items.set(run, item);
      item.text = text;
      item.tooltip = `${inert(run.driver!.name)} ${stop ? 'has paused' : 'is running'} ${inert(run.name)} in the debugger. Click to see it.`;
      item.command = { title: 'Show', command: SHOW_STOP, arguments: [run.id] };
      item.show();
    }
  }

  private async show(id: string): Promise<void> {
    await vscode.commands.executeCommand('workbench.view.debug');
    const paused = this.runs.untraced.find((run) => run.id === id)?.paused.at(-1);
    if (!paused) return;
    // While the editor shows another session's frame, it stays there.
    const others = this.runs.live
      .flatMap((run) => run.live)
      .filter((each) => each !== paused.adapter);
    const place = this.places.get(paused.stop);
    await showStop(paused.adapter);
    if (!place || !path.isAbsolute(place.file) || !others.some(shownFrame)) return;
    const selection = new vscode.Range(place.line - 1, 0, place.line - 1, 0);
    await vscode.window.showTextDocument(vscode.Uri.file(place.file), { selection });
  }
}

function createItem(id: string, name: string): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left);
  item.name = name;
  return item;
}
