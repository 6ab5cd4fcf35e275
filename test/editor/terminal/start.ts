import { Editor } from '../../rig/editor';
import { scratch } from '../../rig/support';
import { HOME_FILES } from './shells';

/** Starts one editor for the enclosing suite. The result is filled in before its tests run. */
export function useEditor(options = {}) {
  const context = { editor: undefined, window: undefined, agent: undefined, home: undefined };
  before(async function () {
    this.timeout(180_000);
    context.editor = await Editor.start({
      extensions: ['terminal'],
      homeFiles: HOME_FILES,
      // A loaded machine must not turn a test of one engine into a test of the other.
      settings: { 'vscode-mcp.terminalCreateWarmupMs': 30_000 },
      ...options,
    });
    context.home = context.editor.home;
    context.window = await context.editor.open(scratch({ 'src/a.txt': '' }));
    context.agent = await context.window.connect();
  });
  after(() => context.editor?.stop());
  return context;
}
