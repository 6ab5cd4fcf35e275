import { slow } from '../../rig/slow';
import { startEditor } from './project';
import { clangd, pyright } from './servers/extensions';
import { C, PYTHON } from './servers/projects';
import { everydayCases, ServerCase } from './servers/table';

slow(() => {
  // test/full has the whole table, for six servers.
  describe("language tools with others' servers", () => {
    let editor;
    before(async () => {
      editor = await startEditor({ fixtures: [clangd(), pyright()] });
    });
    after(() => editor?.stop());

    describe('clangd', () => everydayCases(new ServerCase(() => editor, 'clangd', C)));
    describe('pyright', () => everydayCases(new ServerCase(() => editor, 'pyright', PYTHON)));
  });
});
