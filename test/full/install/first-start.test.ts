import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Editor } from '../../rig/editor';
import { scratch, until, writeFiles } from '../../rig/support';

describe('the extensions, installed alone', function () {
  this.timeout(180_000);
  const OFFER = 'VS Code MCP found';
  const AGENTS = { '.gemini/settings.json': '{}', '.codex/config.toml': '' };
  let editor;
  beforeEach(async () => {
    editor = await Editor.start({
      extensions: ['selection-diff'],
      offersToConnect: true,
      // The agents of this machine must not be found.
      env: { PATH: '/nowhere' },
      homeFiles: { '.bash_profile': 'PATH=/nowhere' },
    });
  });
  afterEach(() => editor?.stop());

  const read = (name) => fs.readFileSync(path.join(editor.home, name), 'utf8');

  async function assertNoOfferAfterReload(window) {
    await window.reload();
    await (await window.connect()).toolNames();
    await window.run((vscode) => void vscode.window.showInformationMessage('A later notice'));
    await window.notification('A later notice').waitFor();
    assert.equal(await window.notification(OFFER).count(), 0);
  }

  it('offer once to connect the agents that they find', async () => {
    const windows = [await editor.open(scratch())];
    const offers = () => Promise.all(windows.map((each) => each.notification(OFFER).count()));
    // The companion has made Claude Code's folder, which is no sign of that agent.
    await until('the lock files', () => fs.existsSync(`${editor.home}/.claude/ide`));
    assert.deepEqual(await offers(), [0]);

    writeFiles(editor.home, AGENTS);
    windows.push(await editor.open(scratch()));
    const window = await until('the offer', async () => windows[(await offers()).indexOf(1)]);
    assert.match(await window.notification(OFFER).innerText(), /found Codex and Gemini CLI\./);
    assert.equal(await window.page.locator('.notifications-toasts :focus').count(), 0);
    assert.deepEqual([read('.gemini/settings.json'), read('.codex/config.toml')], ['{}', '']);
    await window.screenshot('connect-offer');

    await window.answer(OFFER, 'Connect');
    await window.notification('Codex and Gemini CLI are connected').waitFor();
    await window.screenshot('connect-offer-taken');
    for (const name of ['.gemini/settings.json', '.codex/config.toml', '.codex/hooks.json'])
      assert.match(read(name), /bin\/vscode-mcp/);
    assert.deepEqual(await offers(), [0, 0]);

    writeFiles(editor.home, { '.claude.json': '{}' });
    await assertNoOfferAfterReload(window);
    assert.deepEqual(await offers(), [0, 0]);
  });

  it('connect only the agent that the person chooses', async () => {
    writeFiles(editor.home, AGENTS);
    const window = await editor.open(scratch());
    await window.answer(OFFER, 'Choose…');
    const row = window.page.locator('.quick-input-list .monaco-list-row', {
      hasText: 'Gemini CLI',
    });
    await row.waitFor();
    await window.screenshot('connect-offer-choice');
    await row.click();
    await window.notification('Gemini CLI is connected').waitFor();
    assert.match(read('.gemini/settings.json'), /bin\/vscode-mcp/);
    assert.equal(read('.codex/config.toml'), '');
  });

  it('change nothing, and do not ask again, after No Thanks', async () => {
    writeFiles(editor.home, AGENTS);
    const window = await editor.open(scratch());
    await window.answer(OFFER, 'No Thanks');
    await assertNoOfferAfterReload(window);
    assert.deepEqual(Object.keys(AGENTS).map(read), Object.values(AGENTS));
  });
});
