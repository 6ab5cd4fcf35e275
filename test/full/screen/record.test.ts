import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { PROJECT } from '../../editor/product/jobs';
import { sideBarOf } from '../../editor/product/side-bar';
import { gate } from '../../editor/terminal/shells';
import { Editor } from '../../rig/editor';
import { scratch, until } from '../../rig/support';

describe('what the view and the log say has happened', function () {
  this.timeout(180_000);
  let editor, window, agent, row;
  const cli = async (...args) =>
    (await editor.doors.cli(['log', ...args], { cwd: window.folder })).stdout.trim().split('\n');
  const log = async () => (await cli('--json')).filter(Boolean).map((line) => JSON.parse(line));
  const logged = (text, outcome = 'ok') =>
    until(`${text} to be logged as ${outcome}`, async () =>
      (await log()).find((entry) => entry.summary.includes(text) && entry.outcome === outcome),
    );
  const recordFolder = () => path.join(editor.stateFolder, 'record');

  before(async () => {
    editor = await Editor.start({ extensions: ['execute', 'terminal', 'ide'] });
    window = await editor.open(scratch(PROJECT, 'shop'));
    agent = await window.connect({ name: 'claude-code' });
    ({ row } = sideBarOf(window));
    await window.command('vscode-mcp.overview.focus');
  });
  after(() => editor?.stop());

  it('has a command as running after its call has returned, and then as failed', async () => {
    const stop = gate();
    const command = `echo starting; ${stop.wait}; echo broke; (exit 3)`;
    await agent.text('terminal_run', { command, wait: false });
    await row(/^echo starting.*running/).waitFor();
    await logged('echo starting', 'running');
    stop.open();
    await row(/^echo starting.*failed, exit 3/).waitFor();
    assert.equal((await logged('echo starting', 'failed')).output, 'starting\nbroke\n');
  });

  it('tells a read, a dry run and a rename apart', async () => {
    const place = { file: 'src/price.ts', line: 1, column: 18 };
    await agent.text('get_references', place);
    await agent.text('rename_symbol', { ...place, new_name: 'money', dry_run: true });
    await agent.text('rename_symbol', { ...place, new_name: 'money' });
    await agent.text('move_file', { from: 'server.js', to: 'app.js', dry_run: true });
    for (const [text, icon] of [
      [/^get_references/, 'eye'],
      [/^Dry run: rename fmt to money/, 'eye'],
      [/^Rename fmt to money.*changed src\/\w+.ts, src\/\w+.ts/, 'edit'],
      [/^Dry run: move server.js to app.js/, 'eye'],
    ])
      await row(text).locator(`.codicon-${icon}`).waitFor();
    await window.screenshot('rows');
    const changes = (await cli()).filter((line) => line.includes('changed'));
    assert.match(changes.join('\n'), /^.*Rename fmt to money: src\/price.ts \| changed src.*$/);
  });

  it('keeps the call after a line that another window tore', async () => {
    await agent.text('execute', { command: 'echo before' });
    await logged('echo before');
    const [folder] = fs.readdirSync(recordFolder());
    fs.appendFileSync(path.join(recordFolder(), folder, 'calls.jsonl'), '{"version":1,"id":"to');
    await agent.text('find_tools', { query: 'after the tear' });
    await logged('after the tear');
  });

  it('says when it cannot be written, and catches up once it can', async () => {
    // No mode stops root, but a file in the folder's place does.
    fs.renameSync(recordFolder(), `${recordFolder()}.away`);
    fs.writeFileSync(recordFolder(), '');
    await agent.text('execute', { command: 'echo unrecorded' });
    await window.notification('calls are not being recorded').waitFor();
    await row('Calls are not recorded').waitFor();
    await row('echo unrecorded').waitFor();
    await window.screenshot('record-unwritable');
    fs.rmSync(recordFolder());
    fs.renameSync(`${recordFolder()}.away`, recordFolder());
    await agent.text('execute', { command: 'echo again' });
    await logged('echo unrecorded');
    await row('Calls are not recorded').waitFor({ state: 'hidden' });
  });

  for (const how of ['reload', 'reloadByCommand']) {
    it(`says that a waiting call did not run, and a running one may have: ${how}`, async () => {
      await window.configure({ 'vscode-mcp.commandRules': { touch: 'ask' } });
      const agents = [
        await window.connect(),
        await window.connect({ isStateless: true }),
        await editor.doors.hubAgent(),
        await editor.doors.bridge({ cwd: window.folder }),
      ];
      const running = agents[3].error('execute', { command: `sleep 600 # ${how}` });
      await logged(`sleep 600 # ${how}`, 'running');
      const calls = agents.map((each, at) => each.error('execute', { command: `touch no${at}` }));
      await window.page.locator('.statusbar-item', { hasText: '4 approvals pending' }).waitFor();
      await window[how]();
      for (const text of await Promise.all(calls)) assert.match(text, /The call did not run/);
      assert.match(await running, /window closed or reloaded.*may have run/);
      for (const line of (await cli()).slice(-4))
        assert.match(line, /touch no\d +\(did not run, interrupted/);
    });
  }
});
