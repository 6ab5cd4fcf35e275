import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { listExtensions } from '../../../scripts/lib/extensions';
import { stubbornTree } from '../../editor/host/execute';
import { gate } from '../../editor/terminal/shells';
import { Editor } from '../../rig/editor';
import { shell } from '../../rig/shell';
import { scratch, until } from '../../rig/support';

describe('an extension that changes while its tool runs', function () {
  this.timeout(180_000);
  let editor, window, agent;
  before(async () => {
    editor = await Editor.start({ extensions: ['execute', 'example'] });
    window = await editor.open(scratch());
    agent = await editor.doors.bridge({ cwd: window.folder });
  });
  after(() => editor?.stop());

  async function laterVersionOf(name) {
    const [{ staged }] = listExtensions([name]);
    const cwd = scratch();
    fs.cpSync(staged, cwd, { recursive: true });
    const manifest = path.join(cwd, 'package.json');
    fs.writeFileSync(manifest, JSON.stringify({ ...require(manifest), version: '9.0.0' }));
    const packagePath = path.join(scratch(), `${name}.vsix`);
    const env = { VSCE: require.resolve('@vscode/vsce/vsce'), OUT: packagePath };
    await shell('node "$VSCE" package --no-dependencies --allow-missing-repository -o "$OUT"', {
      cwd,
      env,
    });
    return packagePath;
  }

  /** The editor applies such a change when the person restarts the extensions, or reloads. */
  async function restartDuringCall() {
    const tree = stubbornTree();
    const call = agent.error('execute', { command: tree.command });
    await tree.pids();
    await window.reloadByCommand();
    assert.match(await call, /may have run, and was not repeated/);
    await tree.ended();
  }

  const versionOf = (name) =>
    window.run(
      (vscode, id) => vscode.extensions.getExtension(id)?.packageJSON.version,
      `vscode-mcp.${name}`,
    );

  it('finishes the call through an update, and serves the same client afterwards', async () => {
    const { wait, open, file } = gate();
    const call = agent.text(
      'execute',
      { command: `touch ${file}.up; ${wait}; echo through` },
      { timeout: 170_000 },
    );
    await until('the command', () => fs.existsSync(`${file}.up`));
    for (const name of ['host', 'execute'])
      await editor.manage('--install-extension', await laterVersionOf(name));
    open();
    assert.equal(await call, 'through\n[exit code: 0]');

    await restartDuringCall();
    assert.deepEqual([await versionOf('host'), await versionOf('execute')], ['9.0.0', '9.0.0']);
    assert.equal(await agent.text('execute', { command: 'echo new' }), 'new\n[exit code: 0]');
  });

  it('ends the call and its processes once it is disabled, and keeps the other tools', async () => {
    await window.command('extension.open', 'vscode-mcp.execute');
    const header = window.page.locator('.extension-editor .header');
    await header
      .getByRole('button', { name: /^Disable/ })
      .filter({ visible: true })
      .first()
      .click();
    await header
      .getByRole('button', { name: /^Enable/ })
      .filter({ visible: true })
      .first()
      .waitFor();

    await restartDuringCall();
    assert.equal(await versionOf('execute'), undefined);
    assert.match(await agent.error('execute', { command: 'true' }), /Unknown tool "execute"/);
    assert.equal(await agent.text('greet', { who: 'you' }), 'Hello, you');
  });
});
