import { deferred } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { GuardedServer } from '../../fixtures/external-mcp/guarded-server';
import { configFile } from '../../fixtures/external-mcp/servers';
import { root, until } from '../../rig/support';
import { closeAfterEach, Harness, MemorySecrets } from './harness';

describe('a sign-in', () => {
  closeAfterEach();
  let server, secrets;
  const children = [];
  beforeEach(async () => {
    server = await new GuardedServer().start();
    secrets = new MemorySecrets();
  });
  afterEach(() => {
    for (const child of children.splice(0)) child.kill();
    server.stop();
  });

  const entries = (...names) =>
    Object.fromEntries(names.map((name) => [name, { url: server.url }]));
  const refreshes = () => server.grants.filter((type) => type === 'refresh_token').length;
  const idOf = async (harness, name) =>
    (await harness.manager.inspect()).servers.find(({ definition }) => definition.name === name)
      .definition.id;
  const signIn = async (harness, name = 'a') => harness.manager.attend(await idOf(harness, name));

  async function open(servers = entries('a'), host = {}, options = {}) {
    const harness = new Harness(servers, { host: { secrets, ...host }, ...options });
    await harness.names();
    return harness;
  }

  async function accountOf(harness, name = 'a') {
    assert.equal(await harness.text(`mcp__${name}__cancels`), '0');
    return server.caller;
  }

  async function openProcess() {
    const { values, storageFolder } = secrets;
    const child = fork(
      path.join(root, 'test/fixtures/external-mcp/manager-process.ts'),
      [JSON.stringify({ servers: entries('a'), values: [...values], storageFolder })],
      { execArgv: ['-r', path.join(root, 'test/rig/register.js')] },
    );
    children.push(child);
    const answer = async () => (await once(child, 'message'))[0];
    assert.ok((await answer()).includes('mcp__a__cancels'));
    return { child, call: () => (child.send('mcp__a__cancels'), answer()) };
  }

  describe('belongs to one entry', () => {
    it('where two have one URL', async () => {
      const harness = await open(entries('work', 'home'));
      await signIn(harness, 'work');
      await harness.manager.restart(await idOf(harness, 'home'));
      assert.match(await settled(harness, 'home'), /waiting/);
      await signIn(harness, 'home');
      assert.deepEqual(
        [await accountOf(harness, 'work'), await accountOf(harness, 'home')],
        [1, 2],
      );
      await harness.manager.forget(await idOf(harness, 'home'), 'sign-in');
      await harness.status('home', 'waiting');
      assert.equal(await accountOf(harness, 'work'), 1);
    });

    it('and not to one of that name in a repository, or on another machine', async () => {
      await signIn(await open());
      const files = { '.mcp.json': configFile(entries('a')) };
      await (await open({}, {}, { files, answer: 'granted' })).status('a', 'waiting');
      await (await open(entries('a'), { remoteMachine: 'far' })).status('a', 'waiting');
      assert.equal(await accountOf(await open()), 1);
    });
  });

  describe('of version 1', () => {
    beforeEach(() => secrets.store(...server.signInOfVersion1()));

    it('goes on working, and is renewed, where one entry has its URL', async () => {
      const keyed = { url: server.url, headers: { Authorization: 'Bearer x' } };
      const harness = await open({ ...entries('a'), keyed });
      assert.equal(await accountOf(harness), 1);
      assert.deepEqual(
        [...secrets.values.values()].map((text) => JSON.parse(text).version),
        [2],
      );
      server.accessTokens.clear();
      assert.equal(await accountOf(await open()), 1);
      assert.deepEqual(server.grants, ['refresh_token']);

      await harness.manager.forget(await idOf(harness, 'a'), 'sign-in');
      await (await open()).status('a', 'waiting');
    });

    it('goes to neither of two entries, and is forgotten at the next sign-in', async () => {
      const harness = await open(entries('a', 'b'));
      assert.deepEqual(await harness.names(), []);
      assert.equal(secrets.values.size, 1);
      await signIn(harness);
      assert.equal(await accountOf(harness), 2);
      await (await open(entries('b'))).status('b', 'waiting');
    });

    it('goes to one entry, in all of its windows, when windows open at once', async () => {
      const names = ['a', 'b', 'a', 'b'];
      const windows = await Promise.all(
        names.map((name) => open(entries(name), { secrets: secrets.copy() })),
      );
      const states = await Promise.all(windows.map((each, at) => settled(each, names[at])));
      assert.match(states.join(), /^(running,waiting|waiting,running),\1$/);
    });
  });

  describe('is renewed once', () => {
    beforeEach(async () => {
      const harness = await open();
      await signIn(harness);
      await harness.manager.dispose();
    });

    it('by two processes that need it at once, time after time', async () => {
      const windows = await Promise.all([openProcess(), openProcess()]);
      for (let round = 1; round <= 20; round++) {
        server.accessTokens.clear();
        assert.deepEqual(await Promise.all(windows.map(({ call }) => call())), ['0', '0']);
        assert.deepEqual([refreshes(), server.reuses], [round, 0]);
      }
      const folder = path.join(secrets.storageFolder, 'sign-ins');
      const [file, ...more] = fs.readdirSync(folder);
      assert.deepEqual(more, []);
      const { sealed } = JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8'));
      assert.doesNotMatch(sealed.map(atob).join(), /refresh_token/);
    });

    it('by a window that has missed renewals, of which the last has run out', async () => {
      const [idle, busy] = [await open(entries('a'), { secrets: secrets.copy() }), await open()];
      for (const harness of [busy, busy, idle, busy]) {
        server.accessTokens.clear();
        assert.equal(await accountOf(harness), 1);
      }
      assert.deepEqual([refreshes(), server.reuses], [4, 0]);
    });

    it('after the process that was at it is killed', async () => {
      const [doomed, harness] = [await openProcess(), await open()];
      const asked = deferred();
      server.beforeTokens = () => (asked.resolve(), new Promise(() => {}));
      server.accessTokens.clear();
      void doomed.call();
      await asked.promise;
      server.beforeTokens = async () => {};
      const account = accountOf(harness);
      doomed.child.kill('SIGKILL');
      assert.equal(await account, 1);
    });

    it('and never after a sign-out that a window has missed', async () => {
      const [idle, busy] = [await open(entries('a'), { secrets: secrets.copy() }), await open()];
      await busy.manager.forget(await idOf(busy, 'a'), 'sign-in');
      server.accessTokens.clear();
      assert.match(await idle.text('mcp__a__cancels'), /^ERROR /);
      await idle.status('a', 'waiting');
      assert.equal(refreshes(), 0);
    });
  });

  for (const [what, metadata] of [
    ['names no PKCE method', { code_challenge_methods_supported: undefined }],
    ['names only "plain"', { code_challenge_methods_supported: ['plain'] }],
    ['has no metadata', null],
  ]) {
    it(`is not begun with an issuer that ${what}`, async () => {
      server.metadata = metadata;
      const browser = { reach: async (url) => url, open: () => assert.fail('A page was opened.') };
      const harness = await open(entries('a'), { browser });
      await signIn(harness);
      assert.match(harness.alerts[0], /does not advertise PKCE/);
      assert.equal(server.registrations, 0);
    });
  }

  it("uses and shows only its own issuer's answer", async () => {
    const harness = await open();
    const refusal = { code: '', error: 'call_this_number' };
    for (const [isPromised, iss, isUsed] of [
      [true, server.origin, true],
      [true, `${server.origin}/`, false],
      [true, undefined, false],
      [false, 'http://127.0.0.1:1', false],
      [false, undefined, true],
    ]) {
      server.metadata = { authorization_response_iss_parameter_supported: isPromised };
      for (const answer of isUsed ? [refusal] : [refusal, {}]) {
        server.redirect = { ...answer, ...(iss && { iss }) };
        await signIn(harness);
        const alert = harness.alerts.pop();
        assert.equal(alert.includes(refusal.error), isUsed, alert);
        assert.equal(alert.includes('as its issuer'), !isUsed, alert);
      }
    }
    assert.deepEqual(server.grants, []);
  });
});

function settled(harness, name) {
  return until(`${name} to settle`, async () => {
    const { servers } = await harness.manager.inspect();
    const { kind } = servers.find(({ definition }) => definition.name === name).state;
    return /running|waiting/.test(kind) && kind;
  });
}
