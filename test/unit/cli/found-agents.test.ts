import assert from 'node:assert/strict';
import path from 'node:path';
import { agentsToOffer, Connection } from '../../../core/src/cli/connect';
import { StateFolder } from '../../../core/src/state/state-folder';
import { scratch, writeFiles } from '../../rig/support';

describe('the offer to connect agents', () => {
  function machine(files) {
    const home = scratch(files);
    const state = new StateFolder(path.join(home, '.vscode-mcp'));
    const place = { home, env: {}, platform: process.platform };
    const offered = async () => (await agentsToOffer(state, place)).map(({ name }) => name);
    return { home, state, offered, agent: (name) => new Connection(name, state, place) };
  }

  it('goes to one of the windows that start together, and is not made again', async () => {
    const { offered, state } = machine({ '.claude.json': '{}', '.codex/auth.json': '{}' });
    const offers = await Promise.all([offered(), offered(), offered()]);
    assert.deepEqual(offers.flat(), ['claude', 'codex']);
    assert.deepEqual(await offered(), []);
    assert.deepEqual(state.readJson('connect-offer.json'), { version: 1 });
  });

  it("waits for an agent, and takes neither an editor's lock file nor a broken file for one", async () => {
    const { offered, home } = machine({ '.claude/ide/1.lock': '{}', '.cursor/mcp.json': '{' });
    assert.deepEqual(await offered(), []);
    writeFiles(home, { '.claude/history.jsonl': '' });
    assert.deepEqual(await offered(), ['claude']);
  });

  it('leaves out those with the plugin or an entry', async () => {
    const enabledPlugins = { 'vscode-mcp@vscode-mcp': true };
    const { offered, agent } = machine({
      '.claude/settings.json': JSON.stringify({ enabledPlugins }),
      '.gemini/settings.json': '{}',
    });
    await agent('codex').add(agent('codex').entry);
    assert.deepEqual(await offered(), ['gemini']);
  });

  it('is not made where all are connected, nor after a disconnect', async () => {
    const { offered, agent } = machine({ '.claude.json': '{}' });
    await agent('claude').add(agent('claude').entry);
    assert.deepEqual(await offered(), []);
    await agent('claude').remove();
    assert.deepEqual(await offered(), []);
  });
});
