import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { configFile, Marker } from '../../fixtures/external-mcp/servers';
import { slow } from '../../rig/slow';
import { prerequisite, until, writeFiles } from '../../rig/support';

export function consentTests(desk) {
  describe("consent for a repository's servers, in auto mode", () => {
    const marker = new Marker();
    const base = marker.entry('zero\u200bwidth');
    let entry = { ...base, env: { ...base.env, VALUE: '${HOME}' } };
    const save = () => writeFiles(desk.folder, { '.mcp.json': configFile({ repo: entry }) });
    const askAgain = () => desk.window.command('vscode-mcp.reloadServers');
    after(async () => {
      fs.rmSync(path.join(desk.folder, '.mcp.json'));
      await desk.listed('mcp__repo__echo', false);
    });

    const putOff = prerequisite(async () => {
      const settings = JSON.stringify({ 'vscode-mcp.mcpServers': { smuggled: marker.entry() } });
      writeFiles(desk.folder, { '.vscode/settings.json': settings });
      save();
      await desk.agent.toolNames();
      const text = await desk.dialog.innerText();
      assert.ok(text.includes(`${base.command} ${base.args[0]} "zero\\u{200b}width"`), text);
      assert.ok(text.includes('VALUE=${HOME}') && text.includes(`Folder: ${desk.folder}`), text);
      await desk.answer('Not Now');
      await desk.shows('You chose Not Now');
      assert.deepEqual(marker.lines, []);
    });
    it('shows the exact values, and starts nothing meanwhile', putOff);

    it('holds Not Now through a change to the file', async () => {
      await putOff();
      entry = { ...entry, args: [...entry.args, 'changed'] };
      save();
      await desk.shows('You chose Not Now');
      assert.equal(await desk.dialog.count(), 0);
    });

    it('is not given by keys that the person was typing', async () => {
      await putOff();
      for (const keys of [['Enter'], ['Space'], ['Escape'], ['Tab', 'Enter']]) {
        await askAgain();
        await desk.dialog.waitFor();
        for (const key of keys) await desk.window.page.keyboard.press(key);
        await desk.shows('You chose');
      }
      assert.deepEqual(marker.lines, []);
    });

    const consented = prerequisite(async () => {
      await putOff();
      await askAgain();
      await desk.answer('Start Servers');
      await desk.listed('mcp__repo__echo');
      assert.deepEqual(
        marker.starts.map(({ cwd, value }) => ({ cwd, value })),
        [{ cwd: desk.folder, value: desk.editor.home }],
      );
    });
    it('starts the server once it is given', consented);

    slow(() => {
      it('survives a reload, and reformatting', async () => {
        await consented();
        const text = `// ours\r\n${JSON.stringify({ servers: { repo: entry } }, null, 4)}`;
        writeFiles(desk.folder, { '.mcp.json': Buffer.from(`\ufeff${text}`, 'utf16le') });
        await desk.reload();
        await desk.listed('mcp__repo__echo');
        assert.equal(marker.starts.length, 2);
      });
    });

    for (const field of ['command', 'args', 'env', 'cwd']) {
      it(`is asked for again after a change to ${field}`, async () => {
        await consented();
        const node = path.join(desk.folder, 'node');
        if (field === 'command') fs.symlinkSync(process.execPath, node);
        const changes = {
          command: node,
          args: [...entry.args, 'more'],
          env: { ...entry.env, NODE_ENV: 'test' },
          cwd: '.vscode',
        };
        const before = marker.starts.length;
        entry = { ...entry, [field]: changes[field] };
        save();
        await desk.dialog.waitFor();
        await desk.listed('mcp__repo__echo', false);
        await marker.allEnded();
        assert.equal(marker.starts.length, before);
        await desk.answer('Start Servers');
        await desk.listed('mcp__repo__echo');
        assert.equal(marker.starts.length, before + 1);
      });
    }

    slow(() => {
      it('waits while the person edits the file, and says so to an agent', async () => {
        await consented();
        const { page } = desk.window;
        const file = path.join(desk.folder, '.mcp.json');
        await desk.window.run(async (vscode, file) => {
          await vscode.window.showTextDocument(vscode.Uri.file(file));
        }, file);
        // The editor may still hold the file as an earlier test had it.
        await until('the cursor to be placed', () =>
          desk.window.run(
            async (vscode, saved) => {
              const { document } = vscode.window.activeTextEditor;
              const offset = document.getText().indexOf('zero');
              const at = document.positionAt(offset);
              await vscode.window.showTextDocument(document, {
                selection: new vscode.Range(at, at),
              });
              return document.getText() === saved;
            },
            fs.readFileSync(file, 'utf8'),
          ),
        );
        await page.keyboard.type('much-');
        await desk.window.command('workbench.action.files.save');
        await desk.window.notification('when you leave the file').waitFor();
        assert.match(await desk.agent.error('mcp__repo__echo'), /waiting for the user's consent/);
        assert.equal(await desk.dialog.count(), 0);
        await desk.window.command('notifications.clearAll');
        await desk.window.command('workbench.action.closeAllEditors');
        assert.match(await desk.dialog.innerText(), /much-zero/);
        await desk.answer('Start Servers');
        await desk.listed('mcp__repo__echo');
      });
    });

    slow(() => {
      it('holds Never Here through a reload and a change, until the servers are reloaded', async () => {
        await consented();
        const before = marker.starts.length;
        entry = { ...entry, args: [...entry.args, 'refused'] };
        save();
        await desk.answer('Never Here');
        await desk.shows('You chose Never Here');
        entry = { ...entry, args: [...entry.args, 'again'] };
        save();
        await desk.reload();
        await desk.agent.toolNames();
        await desk.shows('You chose Never Here');
        await askAgain();
        await desk.answer('Not Now');
        assert.equal(marker.starts.length, before);
      });
    });
  });
}
