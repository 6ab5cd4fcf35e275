import { debugProject } from '../../fixtures/debug-project';
import { Editor } from '../../rig/editor';
import { until } from '../../rig/support';

/** One editor for the tests of the enclosing suite, with no session or breakpoint left between them. */
export function useWorkbench({ open = (folder) => folder, options = (_folder) => ({}) } = {}) {
  const text = (tool, args = {}) => bench.agent.text(`debug_${tool}`, args);
  const bench = {
    editor: undefined,
    window: undefined,
    agent: undefined,
    folder: undefined,
    text,
    error: (tool, args = {}) => bench.agent.error(`debug_${tool}`, args),
    breakAt: (file, line, more = {}) => text('breakpoints', { action: 'add', file, line, ...more }),
    control: (action, more = {}) => text('control', { action, ...more }),
    statusItem: (hasText) => bench.window.page.locator('.statusbar-item', { hasText }),
    /** Clicks on an agent's stop in the status bar, and waits for the editor to show it. */
    async lookAt(file, line) {
      await bench.statusItem(`${file}:${line}`).click();
      await until('the editor to show the stop', async () => {
        const hasFrame = await bench.window.run(
          (vscode) => vscode.debug.activeStackItem instanceof vscode.DebugStackFrame,
        );
        return hasFrame && (await bench.shownLine()) === line;
      });
    },
    /** The line that the editor marks as the current one. */
    shownLine: () =>
      bench.window.run(
        (vscode) => (vscode.window.activeTextEditor?.selection.start.line ?? -1) + 1,
      ),
  };

  before(async function () {
    this.timeout(400_000);
    bench.folder = debugProject();
    bench.editor = await Editor.start({
      extensions: ['debug'],
      fixtures: ['debugpy'],
      ...options(bench.folder),
    });
    bench.window = await bench.editor.open(open(bench.folder));
    await bench.window.run((vscode) =>
      vscode.extensions.getExtension('vscode-mcp.debug').activate(),
    );
    bench.agent = await bench.window.connect();
  });
  afterEach(async () => {
    await text('stop', { all: true });
    await text('breakpoints', { action: 'clear', include_user: true });
  });
  after(() => bench.editor?.stop());
  return bench;
}

/** The number after `label` on the first line that matches. */
export function idOn(text, line, label) {
  const found = text.split('\n').find((each) => line.test(each));
  const id = new RegExp(`${label} (\\d+)`).exec(found ?? '')?.[1];
  if (id === undefined) throw new Error(`No ${label} on a line like ${line} in:\n${text}`);
  return Number(id);
}
