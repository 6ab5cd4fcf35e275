import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { runCli } from '../../rig/cli';
import { Editor } from '../../rig/editor';
import { scratch, until } from '../../rig/support';

const PROVIDERS = 'changes debug execute external-mcp ide notebook selection-diff terminal';
const REQUEST = 'Try each provider';

describe('doctor --try', function () {
  this.timeout(240_000);
  let editor, window, folder, mark;

  before(async () => {
    folder = scratch({ 'mine.txt': 'mine\n' });
    mark = path.join(scratch(), 'started');
    editor = await Editor.start({
      extensions: PROVIDERS.split(' '),
      settings: {
        'vscode-mcp.approvalMode': 'ask',
        'vscode-mcp.mcpServers': { mine: { command: 'touch', args: [mark] } },
      },
    });
    window = await editor.open(folder);
    await window.run(async (vscode, file) => {
      const uri = vscode.Uri.file(file);
      await vscode.window.showTextDocument(uri, { preview: false });
      await vscode.window.activeTextEditor.edit((edit) =>
        edit.insert(new vscode.Position(1, 0), 'x'),
      );
      const place = new vscode.Location(uri, new vscode.Position(0, 0));
      vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(place)]);
    }, `${folder}/mine.txt`);
  });
  after(() => editor?.stop());

  async function tryIt({ answer = 'Allow', flags = [], onStart = undefined } = {}) {
    const env = { VSMCP_HOME: editor.stateFolder, HOME: editor.home };
    const running = runCli(['doctor', '--try', ...flags], { env, cwd: folder, onStart });
    await window.notification(REQUEST).waitFor();
    await window.screenshot('trial-request');
    await window.answer(REQUEST, answer);
    return running;
  }

  const filesIn = (root) =>
    fs.existsSync(root) ? fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).sort() : [];

  async function traces() {
    const shown = await window.run((vscode) => ({
      tabs: vscode.window.tabGroups.all.map(({ tabs }) =>
        tabs.map(({ label, isDirty }) => [label, isDirty]),
      ),
      terminals: vscode.window.terminals.map(({ name }) => name),
      breakpoints: vscode.debug.breakpoints.map(({ location }) => location.uri.path),
      session: vscode.debug.activeDebugSession?.name ?? null,
      problems: vscode.languages
        .getDiagnostics()
        .flatMap(([uri, found]) => (found.length > 0 ? uri.path : [])),
    }));
    const settings = ['User', 'Machine'].map((scope) =>
      fs.readFileSync(path.join(editor.userData, scope, 'settings.json'), 'utf8'),
    );
    return {
      ...shown,
      settings,
      workspace: filesIn(folder),
      scratch: fs.readdirSync(editor.tmp).filter((name) => name.startsWith('vscode-mcp-')),
      turns: filesIn(path.join(editor.userData, 'User/globalStorage/vscode-mcp.changes')).filter(
        (name) => /^(turns|blobs|present)\//.test(name),
      ),
    };
  }

  it('tries every provider after one approval, and leaves nothing', async () => {
    const before = await traces();
    const { code, stdout, stderr } = await tryIt();
    assert.equal(code, 0, stdout + stderr);
    assert.match(stderr, /Waiting for the user's approval/);
    assert.equal(stdout.match(/^ok /gm).length, 12, stdout);
    assert.match(stdout, /^Editor +code-server 1\.\d+/m);
    assert.match(stdout, /^took hold .*reports, tsserver, tsserver-plugin, will-rename, unseen/m);
    assert.match(stdout, /^not tried .*test-controllers/m);
    assert.ok(!stdout.includes(window.record.token));
    assert.deepEqual(await traces(), before);
    assert.ok(!fs.existsSync(mark), "the person's server was started");
    const busy = window.page.locator('.statusbar-item', { hasText: 'try_providers' });
    await busy.waitFor({ state: 'hidden' });
  });

  it('runs nothing if the person says no', async () => {
    const { code, stdout, stderr } = await tryIt({ answer: 'Deny' });
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /The user denied/);
    assert.doesNotMatch(stderr, /Trying/);
  });

  it('leaves nothing when it is interrupted', async () => {
    const before = await traces();
    for (const step of ['the shell engine', 'a debug stop', 'a diff']) {
      const onStart = (child) =>
        child.stderr.on(
          'data',
          (text) => `${text}`.includes(step) && !child.killed && child.kill('SIGINT'),
        );
      const { code, stdout, stderr } = await tryIt({ onStart });
      assert.deepEqual([code, stdout], [2, ''], stderr);
      await until('the scratch folder to go', async () => (await traces()).scratch.length === 0);
      await until(`the end of ${step}`, async () => isDeepStrictEqual(await traces(), before));
    }
  });

  it('names what is broken, goes on with the rest, and still leaves nothing', async () => {
    await window.configure({
      'terminal.integrated.shellIntegration.enabled': false,
      'vscode-mcp.commandRules': { echo: 'deny' },
      'vscode-mcp.disabledTools': ['notebook_read'],
    });
    await window.run((vscode, home, { state }) => {
      const api = vscode.extensions.getExtension('vscode-mcp.host').exports.getAPI(1);
      const trial = () => Promise.reject(new Error(`No ${home}/x, with API_TOKEN=hunter2hunter2`));
      const provider = { id: 'broken', label: 'Broken', provideTools: () => [], trial };
      const { prototype } = vscode.WorkspaceEdit;
      const entries = prototype._allEntries;
      prototype._allEntries = undefined;
      state.breakage = vscode.Disposable.from(
        api.registerProvider({ id: 'test.broken' }, provider),
        vscode.debug.registerDebugConfigurationProvider('*', {
          resolveDebugConfiguration: () => undefined,
        }),
        { dispose: () => (prototype._allEntries = entries) },
      );
    }, editor.home);
    try {
      const before = await traces();
      const { code, stdout } = await tryIt();
      assert.equal(code, 1, stdout);
      for (const line of [
        /^failed +a command: .*was denied by/m,
        /^failed +the shell engine: .*shellIntegration.enabled is off/m,
        /^failed +the pty engine: terminal_run: .*was denied by/m,
        /^ok +a check/m,
        /^failed +a rename: .*(_allEntries|the whole edit)/m,
        /^failed +a debug stop: debug_start/m,
        /^ok +a diff/m,
        /^not tried +a notebook: notebook_read is switched off/m,
        /^failed +the provider broken: .*No ~\/x, with API_TOKEN=(?!hunter)/m,
        /^ok +cleaning up/m,
      ])
        assert.match(stdout, line);
      assert.doesNotMatch(stdout, /^took hold .*(edit-entries|editor-sequences)/m);
      assert.deepEqual(await traces(), before);
    } finally {
      await window.run((_vscode, _arg, { state }) => void state.breakage.dispose());
      await window.configure({
        'terminal.integrated.shellIntegration.enabled': null,
        'vscode-mcp.commandRules': null,
        'vscode-mcp.disabledTools': null,
      });
    }
  });

  it('says which patch does not take hold', async () => {
    await window.run((vscode) => void Object.freeze(vscode.EventEmitter.prototype));
    const { code, stdout } = await tryIt();
    assert.equal(code, 1, stdout);
    assert.match(stdout, /^failed +will-rename$/m);
    assert.match(stdout, /^took hold .*memory-settings.*unseen-tabs/m);
  });

  it('works in a window with no folder', async () => {
    await window.close();
    window = await editor.open();
    const before = await traces();
    const { code, stdout } = await tryIt({
      flags: ['--json', '--session', window.record.sessionId],
    });
    assert.equal(code, 0, stdout);
    assert.deepEqual([...new Set(JSON.parse(stdout).steps.map(({ result }) => result))], ['ok']);
    assert.deepEqual(await traces(), before);
  });
});
