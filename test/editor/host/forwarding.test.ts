import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Editor } from '../../rig/editor';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';

slow(() =>
  describe('a remote window that forwards ports', function () {
    this.timeout(240_000);
    let editor;
    before(async () => {
      editor = await Editor.start({
        extensions: ['selection-diff'],
        settings: {
          'remote.autoForwardPorts': true,
          'remote.autoForwardPortsSource': 'process',
          // Else other programs on this machine could make it give up that source.
          'remote.autoForwardPortsFallback': 0,
          'vscode-mcp.companions': ['claude', 'oxio', 'gemini'],
        },
      });
    });
    after(() => editor?.stop());

    /** The windows' and the companions' ports are in their files' names. */
    const announced = () =>
      [editor.tmp, path.join(editor.home, '.claude'), path.join(editor.stateFolder, 'windows')]
        .filter((folder) => fs.existsSync(folder))
        .flatMap((folder) => fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }))
        .flatMap((name) => /(?:^|ide.*\D)(\d+)\.(?:json|lock)$/.exec(name)?.[1] ?? [])
        .map(Number);

    /** Opens a port as another extension would, and gives all that are forwarded once that one is. */
    async function forwardedWithControl(window) {
      const control = await window.run(
        (_vscode, _arg, { require }) =>
          new Promise((resolve) => {
            const server = require('node:net').createServer();
            server.listen(0, '127.0.0.1', () => resolve(server.address().port));
          }),
      );
      await window.command('~remote.forwardedPorts.focus');
      await window.command('workbench.action.toggleMaximizedPanel');
      return until(
        'the control port to be forwarded',
        async () => {
          const rows = await window.page.locator('.ports-view .monaco-list-row').allInnerTexts();
          const ports = rows.map((row) => Number(/\d+/.exec(row)));
          return ports.includes(control) && ports;
        },
        90_000,
      );
    }

    it("forwards another extension's, and none of ours in any window", async () => {
      const settings = () => fs.readFileSync(path.join(editor.userData, 'User/settings.json'));
      const before = settings();
      const windows = [await editor.open(scratch()), await editor.open(scratch())];
      await until('four ports for each window', () => announced().length === 8);
      assert.match(await windows[0].log(), new RegExp(`is the hub, at .*:${editor.hubPort}/`));
      const ours = [editor.hubPort, ...announced()];
      for (const window of windows) {
        const forwarded = await forwardedWithControl(window);
        await window.screenshot('forwarded-ports');
        assert.deepEqual(
          ours.filter((port) => forwarded.includes(port)),
          [],
        );
      }
      assert.deepEqual(settings(), before);
    });
  }),
);
