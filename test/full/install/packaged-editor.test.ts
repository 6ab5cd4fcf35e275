import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Editor } from '../../rig/editor';
import { scratch, until } from '../../rig/support';

describe("an editor with a snap's variables and no LANG", function () {
  this.timeout(180_000);
  const NAMES = /^(LANG|SNAP\w*|GDK_\w+|GTK_\w+|XDG_DATA_DIRS\w*)=.*/gm;
  const EXPECTED = ['LANG=en_US.UTF-8', 'XDG_DATA_DIRS=/usr/share'];
  const folder = scratch();
  const dump = (name) => `env > ${name}~; mv ${name}~ ${name}`;
  let editor, window, agent;

  async function variablesOf(name) {
    const file = path.join(folder, name);
    await until(`the variables of ${name}`, () => fs.existsSync(file));
    return fs.readFileSync(file, 'utf8').match(NAMES).sort();
  }

  before(async () => {
    const server = { command: '/bin/sh', args: ['-c', `${dump('server')}; cat`], cwd: folder };
    editor = await Editor.start({
      extensions: ['execute', 'terminal', 'external-mcp'],
      settings: { 'vscode-mcp.mcpServers': { server } },
      env: {
        LANG: undefined,
        SNAP: '/snap/code/7',
        SNAP_NAME: 'code',
        GDK_PIXBUF_MODULEDIR: '/snap/code/7/loaders',
        GTK_PATH: '/snap/code/7/gtk',
        GTK_PATH_VSCODE_SNAP_ORIG: '',
        XDG_DATA_DIRS: '/snap/code/7/share:/usr/share',
        XDG_DATA_DIRS_VSCODE_SNAP_ORIG: '/usr/share',
      },
    });
    window = await editor.open(folder);
    agent = await window.connect();
  });
  after(() => editor?.stop());

  it("gives a command, a pty and a server the person's variables, and its own terminals' LANG", async () => {
    await agent.text('execute', { command: dump('execute') });
    const opened = await agent.text('terminal_create', {
      name_prefix: 'pty',
      engine: 'pty',
      shell: 'bash',
    });
    assert.match(opened, /pty/);
    await agent.text('terminal_run', { terminal_name: 'pty', command: dump('pty') });
    for (const name of ['execute', 'pty', 'server'])
      assert.deepEqual(await variablesOf(name), EXPECTED, name);

    await window.run(
      (vscode, line) => void vscode.window.createTerminal('own', '/bin/sh', ['-c', line]),
      `${dump('own')}; cat`,
    );
    assert.ok((await variablesOf('own')).includes(EXPECTED[0]));
  });

  it('leaves LANG alone where terminals are set to', async () => {
    await window.configure({ 'terminal.integrated.detectLocale': 'off' });
    assert.equal(
      await agent.text('execute', { command: 'echo ${LANG-unset}' }),
      'unset\n[exit code: 0]',
    );
    await window.configure({ 'terminal.integrated.detectLocale': null });
  });
});
