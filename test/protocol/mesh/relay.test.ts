// Both halves of the relay, with a plain function where the editor's commands would be.
import assert from 'node:assert/strict';
import { knownWindows } from '../../../core/src/mesh/known-windows';
import { LocalMesh } from '../../../core/src/mesh/local-mesh';
import fs from 'node:fs';
import path from 'node:path';
import { COMMANDS } from '../../../core/src/mesh/relay/frames';
import { Relay } from '../../../core/src/mesh/relay/relay';
import { RelayedWindow } from '../../../core/src/mesh/relay/relayed-window';
import { StateFolder } from '../../../core/src/state/state-folder';
import { aborted, tool } from '../../rig/bare-window';
import { Site, siteForEachTest } from '../../rig/site';
import { until, writeFiles } from '../../rig/support';

describe('the relay', () => {
  const laptop = siteForEachTest();

  async function remote({ tools = [], settings = {}, files = {} } = {}) {
    const machine = await Site.create();
    laptop().defer(() => machine.dispose());
    writeFiles(machine.home, files);
    const window = await machine.window({
      tools: [tool('where', () => 'far'), ...tools],
      settings,
    });
    const ends = { relay: undefined, connection: Promise.resolve() };
    const execute = async (command, ...args) => {
      await ends.connection;
      const end = command === COMMANDS.toWindow ? relayed : ends.relay;
      if (!end) throw new Error(`command '${command}' not found`);
      return end[command.split('.').at(-1)](...JSON.parse(JSON.stringify(args)));
    };
    const relayed = new RelayedWindow(window.runtime.mesh, execute);
    const startRelay = () => {
      ends.relay?.dispose();
      ends.relay = new Relay(execute, () => {}, new StateFolder(laptop().home));
      relayed.onReady();
    };
    machine.defer(() => [relayed, ends.relay].forEach((end) => end?.dispose()));
    relayed.start();
    return { window, machine, ends, startRelay };
  }
  const reached = (agent, { id }) =>
    until('it', async () => (await agent.call('where', { session_id: id })).text === 'far');

  it('gives a hub its window, is the hub when that closes, and comes back after a restart', async () => {
    const local = await laptop().window();
    const { window, machine, startRelay } = await remote();
    const bridge = await laptop().bridge();
    startRelay();
    await reached(bridge, window);
    assert.doesNotMatch((await machine.cli(['windows'])).stdout, new RegExp(local.id));
    assert.equal(await (await window.connect()).text('where'), 'far');

    local.dispose();
    await reached(bridge, window);
    startRelay();
    await reached(bridge, window);
    writeFiles(laptop().home, { 'paused.json': '{"version":1}' });
    assert.match(await bridge.error('where', { session_id: window.id }), /paused/);
  });

  it('is reached again through a hub that one process has stopped and started', async () => {
    const local = await laptop().window();
    const { window } = await remote({
      settings: { mode: 'client-only', port: laptop().port },
      files: { 'link-token': laptop().token('link-token') },
    });
    const state = new StateFolder(laptop().home);
    const isRecorded = () => knownWindows(state).some(({ id }) => id === window.id);
    await until('the record', isRecorded);
    // It does not watch the folder, so it misses the moment at which the new hub has no window.
    const mesh = new LocalMesh(state);
    laptop().defer(() => mesh.dispose());
    const list = () => mesh.router.listTools({ clientId: 'a', clientName: 'a' });

    local.settings.set({ mode: 'client-only' });
    await until('the hub to be given up', async () => (await list(), !mesh.roster.get(window.id)));
    local.settings.set({ mode: 'auto' });
    await reached(
      await until('the hub', () =>
        laptop()
          .hubAgent()
          .catch(() => false),
      ),
      window,
    );
    await until('the record', isRecorded);
    await list();
    assert.ok(mesh.roster.get(window.id));
  });

  it("gets a hub though the remote window's own has the port, as under WSL", async () => {
    (await laptop().window()).dispose();
    fs.rmSync(path.join(laptop().home, 'hubs'), { recursive: true });
    const { window, machine, startRelay } = await remote({ settings: { port: laptop().port } });
    startRelay();
    const bridge = await laptop().bridge();
    await reached(bridge, window);
    await reached(await machine.hubAgent({ port: laptop().port }), window);

    const local = await laptop().window();
    await until('the local window to join', () => local.runtime.mesh.status.role === 'satellite');
    assert.equal((await bridge.text('terminal_list_sessions')).split('\n').length, 2);
    assert.deepEqual([local.warnings, window.warnings], [[], []]);
  });

  it('ends a call whose window has gone silent, and links again when it is back', async () => {
    await laptop().window({ settings: { satelliteTimeoutMs: 400 } });
    const events = [];
    const hang = tool('hang', async (_, { signal }) => {
      events.push('started');
      return String(events.push(await aborted(signal)));
    });
    const { window, ends, startRelay } = await remote({ tools: [hang] });
    const agent = await laptop().hubAgent();
    startRelay();
    await reached(agent, window);
    const call = agent.error('hang', { session_id: window.id });
    await until('the call', () => events.length === 1);
    let reconnect;
    ends.connection = new Promise((resolve) => (reconnect = resolve));
    assert.match(await call, /may have run/);
    reconnect();
    await until('the call to be ended', () => events.length === 2);
    await reached(agent, window);
  });

  it('tells the person once what to update where the relay is of another version', async () => {
    const window = await laptop().window();
    const relay = new Relay(assert.fail, () => {}, new StateFolder(laptop().home));
    let opens = 0;
    const relayed = new RelayedWindow(
      window.runtime.mesh,
      async (command, greeting: object) =>
        command === COMMANDS.open && (opens++, relay.open({ ...greeting, version: 99 })),
    );
    laptop().defer(() => [relayed, relay].forEach((end) => end.dispose()));
    relayed.start();
    await until('a warning', () => window.warnings[0]);
    await until('more tries', () => (relayed.onReady(), opens > 2));
    assert.equal(window.warnings.length, 1);
    assert.match(window.warnings[0], /another version.*both machines, and reload this window/);
  });

  it('leaves a window that is paired with the same hub to its own link', async () => {
    const local = await laptop().window();
    const { window, ends, startRelay } = await remote({
      settings: { mode: 'client-only', port: laptop().port },
      files: { 'link-token': laptop().token('link-token') },
    });
    const agent = await laptop().hubAgent();
    await reached(agent, window);
    startRelay();
    await until('the relay to let go', () => ends.relay.link?.socket.readyState > 1);
    await reached(agent, window);
    assert.equal(local.lines.filter((line) => /joined/.test(line)).length, 1);
  });
});
