import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { scratch, until, writeFiles } from '../../rig/support';
import { sideBarOf } from './side-bar';

export default function (rig) {
  let agent, window;
  const outside = scratch({
    'notes.txt': 'my diary\n',
    'lib.ts': 'export const shared = 1;\n',
    'other.ts': 'export const other = 2;\n',
  });
  const inOutside = (name) => path.join(outside, name);
  const inProject = (name) => path.join(window.folder, name);

  /** Makes a call that must ask for this reason, and answers it. */
  async function asked(name, input, reason, button = 'Deny') {
    const call = agent.call(name, input);
    await window.answer(reason, button);
    const result = await call;
    assert.equal(result.isError, button === 'Deny', result.text);
    return result;
  }

  before(async () => {
    window = await rig.editor.open(
      scratch({
        '.env': 'KEY=hunter2\n',
        '.env.example': 'KEY=\n',
        'a.txt': 'a\n',
        'own.yml': 'a: 1\n',
        'main.ts': `import { shared } from ${JSON.stringify(inOutside('lib'))};\nconsole.log(shared);\n`,
      }),
    );
    await window.configure({ 'vscode-mcp.approvalMode': null });
    agent = await window.connect();
  });
  afterEach(() =>
    window.configure({ 'vscode-mcp.commandRules': null, 'vscode-mcp.selection.exclude': null }),
  );
  after(async () => {
    await window.configure({ 'vscode-mcp.approvalMode': 'auto' });
    await window.close();
  });

  it('asks before it shows or searches a file outside the workspace, or our own token', async () => {
    const lines = { line: 1, end_line: 1 };
    await asked('open_file', { file: inOutside('notes.txt'), ...lines }, 'outside the workspace');
    const token = path.join(rig.editor.stateFolder, 'hub-token');
    await asked('open_file', { file: token, ...lines }, /private file.*hub-token/);
    assert.equal(await agent.text('getSelection'), 'Nothing is selected.');

    fs.symlinkSync(outside, inProject('link'));
    await asked('find_in_files', { query: 'diary' }, /notes.txt, which is outside/);
    fs.rmSync(inProject('link'));
  });

  it('reads on where a language server has pointed, and nowhere else', async () => {
    await asked('get_document_symbols', { file: inOutside('lib.ts') }, 'outside the workspace');
    const place = await agent.text('get_definition', {
      file: 'main.ts',
      line: 2,
      symbol: 'shared',
    });
    assert.ok(place.startsWith(`${inOutside('lib.ts')}:1:`), place);
    assert.match(await agent.text('get_document_symbols', { file: inOutside('lib.ts') }), /shared/);
    await asked('get_diagnostics', { file: inOutside('other.ts') }, 'outside the workspace');
  });

  it("adds the person's private files to the default, and takes out those with a !", async () => {
    await window.configure({ 'vscode-mcp.selection.exclude': ['own.yml', '!.npmrc'] });
    writeFiles(window.folder, { '.npmrc': 'a=1\n' });
    await asked('open_file', { file: 'own.yml' }, 'private file own.yml');
    await asked('open_file', { file: '.env' }, 'private file .env');
    for (const file of ['.npmrc', '.env.example'])
      assert.match(await agent.text('open_file', { file }), /^Opened/);
  });

  it('keeps Always Allow on a move to the workspace, and to files that are not private', async () => {
    await asked('move_file', { from: 'a.txt', to: 'b.txt' }, 'Move a.txt', 'Always Allow');
    assert.match(await agent.text('move_file', { from: 'b.txt', to: 'c.txt' }), /^Moved/);
    await asked('move_file', { from: 'c.txt', to: '~/c.txt' }, "not one of the workspace's own");
    await asked('move_file', { from: '.env', to: 'plain.txt' }, 'private file .env');
    assert.deepEqual(['c.txt', '.env'].map(inProject).map(fs.existsSync), [true, true]);
  });

  it('keeps Always Allow to one editor command, and lets none type a denied line', async () => {
    const command = 'cursorTop';
    await asked('run_command', { command }, `covers: run_command for ${command}`, 'Always Allow');
    assert.match(await agent.text('run_command', { command }), /^Ran/);
    await asked('run_command', { command: 'cursorBottom' }, 'cursorBottom');

    await window.configure({ 'vscode-mcp.commandRules': { 'git push': 'deny' } });
    const typing = {
      command: 'workbench.action.terminal.sendSequence',
      args: [{ text: 'git push\r' }],
    };
    for (const input of [typing, { command: 'runCommands', args: [{ commands: [typing] }] }])
      assert.match(await agent.error('run_command', input), /denied by the rule "git push"/);
  });

  it('keeps Always Allow to one shell, and follows allow rules in zsh', async () => {
    const zsh = { name_prefix: 'z', shell: 'zsh', engine: 'pty' };
    writeFiles(rig.editor.home, { '.zshrc': '' });
    await asked(
      'terminal_create',
      zsh,
      /Always Allow covers: terminal_create for .*zsh/,
      'Always Allow',
    );
    const [, name] = /"(.+)"/.exec(await agent.text('terminal_create', zsh));
    await asked('terminal_create', { ...zsh, shell: 'fish' }, /Open a terminal.*fish/);

    await window.configure({ 'vscode-mcp.commandRules': { cat: 'allow', echo: 'allow' } });
    const run = (command) => ({ command, terminal_name: name });
    assert.equal(
      await agent.text('terminal_run', run("cat .env.example && echo 'a  b'")),
      'KEY=\na  b\n[exit code: 0]',
    );
    await asked('terminal_run', run('echo =(cat c.txt)'), 'uses more of zsh');
  });

  it('names the word that a rule does not cover, and one click remembers it', async () => {
    await window.configure({ 'vscode-mcp.commandRules': { ls: 'allow' } });
    const call = agent.text('execute', { command: 'ls -Q own.yml' });
    await window.notification('No rule allows ls with the flag -Q').waitFor();
    await window.screenshot('approval-flag');
    await window.answer('ls -Q', 'Always Allow ls -Q');
    await call;
    assert.match(await agent.text('execute', { command: 'ls -l main.ts -Q' }), /"main.ts"/);
    await asked('execute', { command: 'ls -Q ~' }, 'outside the workspace');
  });

  it('shows a rule that cannot be used, and ticks no such rule', async () => {
    const commandRules = { 'git * --force': 'deny', '/^npm/': 'allow', 'Bash(ls:*)': 'allow' };
    await window.configure({ 'vscode-mcp.commandRules': commandRules });
    await window.command('workbench.view.extension.vscode-mcp');
    const { row, rows } = sideBarOf(window);
    await until('both rules', async () => (await rows('unusable rule').count()) === 2);
    await row('1 rule in your settings').waitFor();
    await window.notification('cannot use "git * --force"').waitFor();
    await window.screenshot('unusable-rule');
    // The pointer rests on the warning, whose tooltip would cover the request.
    await window.page.mouse.move(0, 0);
    await window.command('notifications.clearAll');
    await asked('execute', { command: 'git status' }, 'cannot be used as it is written');
  });
}
