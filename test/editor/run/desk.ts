import { Editor } from '../../rig/editor';
import { runProject } from './project';

/**
 * A browser serves keys first, so on a busy machine unbroken typing starves the editor's other work.
 * The keys that follow the pause still show whether the keyboard was taken.
 */
export const WITH_A_PAUSE = { pauseAfterMs: 3000 };

/** One editor for the tests of the enclosing suite. */
export function useDesk() {
  const bench = { editor: undefined, window: undefined, agent: undefined, folder: undefined };
  before(async function () {
    this.timeout(400_000);
    bench.folder = runProject();
    bench.editor = await Editor.start({ extensions: ['debug'], fixtures: ['mocha'] });
    bench.window = await bench.editor.open(bench.folder);
    bench.agent = await bench.window.connect();
  });
  after(() => bench.editor?.stop());
  return bench;
}
