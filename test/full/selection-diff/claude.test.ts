import { createVSIX } from '@vscode/vsce';
import { Terminal } from '@xterm/headless';
import { spawn } from 'node-pty';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeServer, npmPackage } from '../../../scripts/lib/programs';
import { claudeLocks } from '../../editor/selection-diff/claude';
import { Desk } from '../../editor/selection-diff/desk';
import { AnthropicModel } from '../../rig/anthropic-model';
import { describeOffline } from '../../rig/namespace';
import { prerequisite, scratch, until, writeFiles } from '../../rig/support';

const QUIET = {
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_IDE_SKIP_AUTO_INSTALL: '1',
};

function install() {
  codeServer();
  const { folder } = npmPackage('@anthropic-ai/claude-code', '2.1.358');
  return path.join(folder, `../claude-code-linux-${process.arch}/claude`);
}

describeOffline('the claude companion, with Claude Code', { file: __filename, install }, () => {
  const desk = new Desk();
  const model = new AnthropicModel();
  let claude, exited, screen, modelVariables;

  const shown = () =>
    Array.from({ length: screen.rows }, (_, row) =>
      screen.buffer.active.getLine(screen.buffer.active.baseY + row).translateToString(true),
    ).join('\n');
  const sees = (pattern) => until(`${pattern} on its screen`, () => pattern.test(shown()));
  const onDisk = () => fs.readFileSync(desk.path('lines.txt'), 'utf8');

  function start(env = {}) {
    const size = { cols: 140, rows: 40 };
    screen = new Terminal({ ...size, allowProposedApi: true });
    const { PATH, HOME, TMPDIR } = desk.editor.env;
    claude = spawn(install(), ['--permission-mode', 'default'], {
      ...size,
      cwd: desk.folder,
      env: { PATH, HOME, TMPDIR, TERM: 'xterm-256color', ...QUIET, ...modelVariables, ...env },
    });
    exited = new Promise((resolve) => claude.onExit(resolve));
    claude.onData((text) => screen.write(text));
    screen.onData((text) => claude.write(text));
    return sees(/❯/);
  }

  async function stop() {
    claude?.kill('SIGKILL');
    await exited;
  }

  async function say(text) {
    claude.write(text);
    await sees(new RegExp(`❯.*${text}`));
    claude.write('\r');
  }

  /** Has the model edit the file, and waits for the diff. */
  async function edit(old_string, new_string, reply?, file = 'lines.txt') {
    const file_path = desk.path(file);
    model.will(['Read', { file_path }], ['Edit', { file_path, old_string, new_string }]);
    if (reply) model.will(reply);
    await say(`make it ${new_string}`);
    await desk.tab(`${file} (proposal from claude-code)`).waitFor();
  }

  before(async function () {
    this.timeout(180_000);
    await desk.start();
    await until('the lock file', () => claudeLocks(desk)[0]);
    modelVariables = await model.listen();
    const projects = { [desk.folder]: { hasTrustDialogAccepted: true } };
    const state = {
      hasCompletedOnboarding: true,
      hasIdeAutoConnectDialogBeenShown: true,
      projects,
    };
    writeFiles(desk.editor.home, { '.claude.json': JSON.stringify(state) });
  });
  afterEach(function () {
    if (this.currentTest.state === 'failed') console.log(shown(), model.heard.slice(-1500));
  });
  after(async () => {
    await stop();
    model.close();
    await desk.editor?.stop();
  });

  const connected = prerequisite(async () => {
    await desk.select('lines.txt', [1, 0, 2, 5]);
    await start();
    await say('/ide');
    await sees(/code-server\s+.*None/);
    await until('the editor to be chosen', () => {
      if (/❯.*None/.test(shown())) claude.write('\x1b[A');
      return sleep(500).then(() => /❯.*code-server/.test(shown()));
    });
    claude.write('\r');
    await sees(/2 lines/);
    model.will('It is two and three.');
    await say('what is this');
    await sees(/It is two and three/);
    assert.match(model.heard, /lines 2 to 3 from \S*lines\.txt:\\ntwo\\nthree/);
  });
  it('is found by /ide, and the model is sent the selection', connected);

  it('writes a diff that is accepted, with the edits that the person made in it', async () => {
    await connected();
    await edit('four', 'FOUR', 'Changed the fourth.');
    await desk.clickProposal();
    await desk.press('Control+End', '5', 'Enter', 'Control+Enter');
    await sees(/Changed the fourth/);
    assert.equal(onDisk(), 'one\ntwo\nthree\nFOUR\n5\n');
  });

  it('writes nothing of a diff that is rejected', async () => {
    await connected();
    const before = onDisk();
    await edit('three', 'THREE');
    await desk.click('Reject');
    await sees(/rejected/i);
    assert.equal(onDisk(), before);
  });

  it('closes a diff that is answered in its own prompt', async () => {
    await connected();
    const before = onDisk();
    await edit('one', 'ONE', 'Changed the first.');
    await sees(/1\. Yes/);
    await until('its answer to be taken', async () => {
      if (/1\. Yes/.test(shown())) claude.write('\r');
      return (await desk.diffTabs()).length === 0;
    });
    await sees(/Changed the first/);
    assert.equal(onDisk(), before.replace('one', 'ONE'));
  });

  it('tells the model of a problem that its edit caused', async () => {
    await connected();
    await desk.select('data.json');
    await edit('{}', 'nonsense', 'Broke it.', 'data.json');
    await desk.click('Accept');
    await sees(/Broke it/);
    await until('the problem', () =>
      desk.window.run(({ languages }) => languages.getDiagnostics().some(([, [first]]) => first)),
    );
    model.will('I see the problem.');
    await say('go on');
    await sees(/I see the problem/);
    assert.match(model.heard, /new-diagnostics.*data\.json.*Expected a JSON object/);
  });

  it('connects by itself where it has the variable', async () => {
    await stop();
    const [lock] = fs.readdirSync(path.join(desk.editor.home, '.claude/ide'));
    await desk.select('lines.txt', [0, 0, 2, 5]);
    await start({ CLAUDE_CODE_SSE_PORT: String(parseInt(lock)) });
    await sees(/3 lines/);
  });

  it("stands down once Claude Code's own extension is there", async () => {
    const standIn = {
      name: 'claude-code',
      publisher: 'anthropic',
      version: '0.0.1',
      engines: { vscode: '*' },
    };
    const cwd = scratch({ 'package.json': JSON.stringify(standIn), '.vscodeignore': '' });
    const packagePath = path.join(scratch(), 'stand-in.vsix');
    await createVSIX({
      cwd,
      packagePath,
      dependencies: false,
      allowMissingRepository: true,
      skipLicense: true,
    });
    await desk.window.run(
      (vscode, file) =>
        vscode.commands.executeCommand(
          'workbench.extensions.installExtension',
          vscode.Uri.file(file),
        ),
      packagePath,
    );
    await until('the lock file to go', () => claudeLocks(desk).length === 0);
  });
});
