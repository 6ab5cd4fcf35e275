import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Editor } from '../../rig/editor';
import { scratch, until, writeFiles } from '../../rig/support';

export const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    lib: ['es2020'],
    module: 'esnext',
    moduleResolution: 'bundler',
    types: [],
  },
  include: ['src'],
});

export function startEditor(options = {}) {
  return Editor.start({ extensions: ['ide'], fixtures: ['pyright', 'toy-language'], ...options });
}

export function git(folder, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'ignore' });
}

export function commitAll(folder) {
  git(folder, 'init');
  git(folder, 'add', '.');
  git(folder, 'commit', '--no-gpg-sign', '-m', 'Start');
}

/** A folder open in a window, with an agent that edits it on disk and a person at the editor. */
export class Project {
  /** VS Code 1.99, which has no API for encodings. */
  isOldest() {
    return this.window.run((vscode) => vscode.version.startsWith('1.99.'));
  }

  folder;
  window;
  agent;

  /** `workspace` names a .code-workspace among the files. */
  open(editor, files, workspace = '') {
    return this.openFolder(editor, scratch(files), workspace);
  }

  async openFolder(editor, folder, workspace = '') {
    this.folder = folder;
    this.window = await editor.open(this.path(workspace));
    // A workspace file's folders can come after the extensions have started.
    await until('the folders', () =>
      this.window.run((vscode) => vscode.workspace.workspaceFolders?.length),
    );
    this.agent = await this.window.connect();
    return this;
  }

  path(file) {
    return path.join(this.folder, file);
  }

  write(files) {
    writeFiles(this.folder, files);
  }

  /** A new window's file watcher starts late, and never tells of what was written before. */
  async untilWatched() {
    await this.window.run((vscode, _arg, { state }) => {
      const watcher = vscode.workspace.createFileSystemWatcher('**/*.probe');
      for (const event of [watcher.onDidCreate, watcher.onDidChange]) {
        event(() => (watcher.dispose(), (state.isWatched = true)));
      }
    });
    await until("the editor's watcher", async () => {
      this.write({ 'watcher.probe': '' });
      return this.window.run((_vscode, _arg, { state }) => state.isWatched);
    });
    fs.rmSync(this.path('watcher.probe'));
  }

  bytes(file) {
    return fs.readFileSync(this.path(file));
  }

  read(file) {
    return this.bytes(file).toString();
  }

  text(tool, args = {}) {
    return this.agent.text(tool, args);
  }

  async lines(tool, args = {}) {
    return (await this.text(tool, args)).split('\n');
  }

  error(tool, args = {}) {
    return this.agent.error(tool, args);
  }

  diagnose(file) {
    return this.text('get_diagnostics', { file });
  }

  show(file, options = {}) {
    return this.window.run(
      async (vscode, { file, options }) => {
        const selection = new vscode.Range(0, 1, 0, 3);
        await vscode.window.showTextDocument(vscode.Uri.file(file), { selection, ...options });
      },
      { file: this.path(file), options },
    );
  }

  /** Leaves the file open with `text` typed at its start, unsaved. */
  async type(file, text) {
    await this.show(file, { preview: false });
    await this.window.run(
      (vscode, text) =>
        vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(0, 0), text)),
      text,
    );
  }

  /** All that the person would notice if it moved. */
  async view() {
    const editors = await this.window.run((vscode) => ({
      tabs: vscode.window.tabGroups.all.flatMap(({ tabs }) =>
        tabs.map(({ label, isActive, isPreview, isDirty }) => ({
          label,
          isActive,
          isPreview,
          isDirty,
        })),
      ),
      selection: vscode.window.activeTextEditor?.selection,
    }));
    const focus = await this.window.page.evaluate('document.activeElement.className');
    return { ...editors, focus };
  }

  /** Drops unsaved edits, and closes every tab. */
  clear() {
    return this.window.run(async (vscode) => {
      while (vscode.window.tabGroups.all.some(({ tabs }) => tabs.length > 0)) {
        const { activeTab } = vscode.window.tabGroups.activeTabGroup;
        const action = activeTab ? 'revertAndCloseActiveEditor' : 'focusNextGroup';
        await vscode.commands.executeCommand(`workbench.action.${action}`);
      }
    });
  }

  async withSettings(settings, work) {
    await this.window.configure(settings);
    try {
      await work();
    } finally {
      const usual = (key) => (key === 'vscode-mcp.approvalMode' ? 'auto' : null);
      await this.window.configure(
        Object.fromEntries(Object.keys(settings).map((key) => [key, usual(key)])),
      );
    }
  }
}

/** Writes the broken and the mended text by turns, asks at once, and gives the wrong answers. */
export async function wrongAnswers(
  project,
  { written, asked = written, broken, mended, problem, rounds },
) {
  const wrong = [];
  for (let round = 0; round < rounds; round++) {
    const isBroken = round % 2 === 0;
    project.write({ [written]: isBroken ? broken : mended });
    const answer = await project.diagnose(asked);
    const isRight = isBroken
      ? problem.test(answer) && !/^\[/m.test(answer)
      : answer === 'No diagnostics';
    if (!isRight) wrong.push(`round ${round}: ${answer}`);
  }
  return wrong;
}
