import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { GuardedServer } from '../../fixtures/external-mcp/guarded-server';
import { configFile, FIXTURE, Marker } from '../../fixtures/external-mcp/servers';
import { listen } from '../../fixtures/external-mcp/stateless-server';
import { until, writeFiles } from '../../rig/support';
import { closeAfterEach, Harness, MemorySecrets } from './harness';

const idOf = async (harness) => (await harness.manager.inspect()).servers[0].definition.id;

describe('signing in to a server', () => {
  closeAfterEach();
  let server;
  beforeEach(async () => void (server = await new GuardedServer().start()));
  afterEach(() => server.stop());

  async function signedIn(host = {}) {
    const harness = new Harness({ a: { url: server.url } }, { host });
    assert.deepEqual(await harness.names(), []);
    (await harness.notice(1)).click('Sign In');
    await harness.status('a', 'running');
    return harness;
  }

  it('begins only at a click, and then serves every window until the sign-out', async () => {
    const secrets = new MemorySecrets();
    const other = new Harness({ a: { url: server.url } }, { host: { secrets } });
    await other.names();
    assert.equal((await other.status('a', 'waiting')).needsPerson, true);
    assert.match(other.manager.explainMissing('mcp__a__ask'), /needs the user to sign in/);
    assert.equal(server.registrations, 0);

    const harness = await signedIn({ secrets });
    assert.equal(await other.text('mcp__a__cancels'), '0');
    assert.deepEqual(server.grants, ['authorization_code']);
    const [token] = server.accessTokens.keys();
    assert.ok([...secrets.values.values()].join().includes(token));
    assert.ok(!harness.logs.join().includes(token));

    await harness.manager.forget(await idOf(harness), 'sign-in');
    for (const each of [harness, other]) {
      await each.status('a', 'waiting');
      assert.deepEqual(await each.names(), []);
    }
    assert.equal(secrets.values.size, 0);
  });

  it('is refreshed once for many calls, and asked for again when that fails', async () => {
    const harness = await signedIn();
    server.accessTokens.clear();
    const calls = Array.from({ length: 5 }, () => harness.text('mcp__a__cancels'));
    assert.deepEqual(await Promise.all(calls), Array(5).fill('0'));
    assert.deepEqual(server.grants, ['authorization_code', 'refresh_token']);

    server.accessTokens.clear();
    server.refreshTokens.clear();
    assert.match(await harness.text('mcp__a__cancels'), /^ERROR .*needs the user to sign in/);
    await harness.status('a', 'waiting');
    (await harness.notice(2)).click('Sign In');
    await harness.status('a', 'running');
    assert.equal(await harness.text('mcp__a__cancels'), '0');
  });

  it('is widened when a call needs more, while the server runs on', async () => {
    const harness = await signedIn();
    server.callScope = 'write';
    assert.match(await harness.text('mcp__a__cancels'), /more permissions \(write\)/);
    await until('its row', async () => (await harness.status('a', 'running')).needsPerson);
    await harness.manager.attend(await idOf(harness));
    assert.equal(await harness.text('mcp__a__cancels'), '0');
    assert.equal([...server.accessTokens.values()].at(-1), 'basic write');
  });

  it('takes no answer of another sign-in, and says when the person refuses', async () => {
    const open = async (url) => {
      const query = new URL(url).searchParams;
      const back = (more) => fetch(`${query.get('redirect_uri')}?${more}`);
      assert.equal((await back('code=x&state=other')).status, 400);
      return (await back(`error=access_denied&state=${query.get('state')}`)).ok;
    };
    const harness = new Harness(
      { a: { url: server.url } },
      { host: { browser: { reach: async (url) => url, open } } },
    );
    await harness.names();
    await harness.manager.attend(await idOf(harness));
    assert.match(harness.alerts[0], /not signed in to the MCP server "a".*access_denied/);
    assert.deepEqual(server.grants, []);
  });

  it('is not offered where the entry has credentials of its own', async () => {
    const harness = new Harness({ a: { url: server.url, headers: { authorization: 'Bearer x' } } });
    await harness.names();
    assert.match((await harness.status('a', 'failed')).detail, /refuses the "Authorization"/);
  });
});

describe('the files that people already have', () => {
  closeAfterEach();

  it('runs a headersHelper only after consent, and again when its headers are refused', async () => {
    let wanted = 'one a';
    const http = await listen('', async ({ headers }) =>
      headers.get('x-key') === wanted ? undefined : new Response(null, { status: 401 }),
    );
    after(() => http.close().closeAllConnections());
    const url = `http://127.0.0.1:${http.address().port}/mcp`;
    const headersHelper = `"${process.execPath}" helper.js`;
    const helper = `const fs = require('fs');
      fs.writeFileSync('ran', '');
      console.log('{"X-Key": "%s %s"}', fs.readFileSync('key', 'utf8'), process.env.CLAUDE_CODE_MCP_SERVER_NAME);`;
    const servers = {
      a: { url, headers: { 'x-key': 'static' }, headersHelper },
      b: { url, headersHelper: 'echo a secret' },
    };
    const harness = new Harness(
      {},
      { files: { '.mcp.json': configFile(servers), key: 'one', 'helper.js': helper } },
    );
    await harness.names(0);
    const { detail, answer } = await harness.question(1);
    assert.match(detail, /Command, for more headers: ".*helper\.js/);
    assert.ok(!fs.existsSync(path.join(harness.folder, 'ran')));
    answer('granted');
    assert.equal(await harness.text('mcp__a__cancels'), '0');
    writeFiles(harness.folder, { key: 'two' });
    wanted = 'two a';
    assert.equal(await harness.text('mcp__a__cancels'), '0');
    await harness.logged(/\[mcp:b\] Its "headersHelper" must print one JSON object/);
    assert.doesNotMatch(harness.logs.join(), /a secret/);
  });

  it('starts .vscode/mcp.json with its envFile, and asks again when that changes', async () => {
    const marker = new Marker();
    const a = { type: 'stdio', ...marker.entry(), envFile: '${workspaceFolder}/.env' };
    const files = {
      '.vscode/mcp.json': JSON.stringify({ servers: { a } }),
      '.env':
        '\ufeffVALUE="first one" # note\r\nexport API_KEY=hunter2hunter2\r\nDB=pg://u:pw@h/d\r\nMARKER=lost\r\n',
    };
    const harness = new Harness({}, { files });
    await harness.names(0);
    const { detail, fingerprint, answer } = await harness.question(1);
    assert.match(
      detail,
      /API_KEY=\(a secret, not shown\)\n.*DB=pg:\/\/u:\*\*\*@h\/d\n.*\n.*VALUE="first one"/,
    );
    assert.doesNotMatch(detail + fingerprint, /hunter2/);
    answer('granted');
    assert.equal((await marker.started()).value, 'first one');

    writeFiles(harness.folder, { '.env': 'VALUE=second\nNODE_OPTIONS=--no-warnings' });
    const second = await harness.question(2);
    assert.match(second.detail, /NODE_OPTIONS=--no-warnings/);
    assert.equal(marker.starts.length, 1);
    second.answer('granted');
    assert.equal((await marker.started(2)).value, 'second');
    fs.rmSync(path.join(harness.folder, '.env'));
    assert.match((await harness.status('a', 'failed')).detail, /"envFile" .* does not exist/);
  });

  it('asks for an input once, after consent, and keeps it for that file alone', async () => {
    const marker = new Marker();
    const env = { MARKER: marker.file, VALUE: '${input:api-key}' };
    const entry = { command: process.execPath, args: [FIXTURE], env };
    const inputs = [{ type: 'promptString', id: 'api-key', description: 'Key', password: true }];
    const files = {
      '.vscode/mcp.json': JSON.stringify({ inputs, servers: { a: entry, b: entry } }),
    };
    const asked = [];
    const secrets = new MemorySecrets();
    const askInput = async (_name, input) => (asked.push(input), 'typed-secret');
    const harness = new Harness({}, { files, host: { secrets, askInput } });
    await harness.names(0);
    const { answer } = await harness.question(1);
    assert.deepEqual(asked, []);
    answer('granted');
    assert.equal((await marker.started(2)).value, 'typed-secret');
    await harness.manager.reload();
    await marker.started(4);
    assert.deepEqual(
      asked.map(({ isSecret }) => isSecret),
      [true],
    );
    assert.deepEqual(harness.notices, []);

    await harness.status('a', 'running');
    await harness.manager.inspect();
    const error = { code: 1, message: 'bad typed-secret' };
    assert.match(
      await harness.text('mcp__a__raw', { response: { error } }),
      /bad \$\{input:api-key\}/,
    );

    const elsewhere = new Harness({}, { files, answer: 'granted', host: { secrets } });
    await elsewhere.names();
    assert.match((await elsewhere.status('a', 'waiting')).detail, /Needs a value/);
    await harness.manager.forget(await idOf(harness), 'input');
    await until('both to wait', () => harness.items.every(({ needsPerson }) => needsPerson));
    await marker.allEnded();
  });
});
