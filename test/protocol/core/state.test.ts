import { sha256 } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { STAMP } from '../../../core/src/state/writers';
import { createBareWindow, tool } from '../../rig/bare-window';
import { assertMode } from '../../rig/platform';
import { siteForEachTest } from '../../rig/site';
import { scratch, until, writeFiles } from '../../rig/support';

describe('the state folder', () => {
  const site = siteForEachTest();
  const decisionsName = (folder) => `workspaces/${sha256(folder).slice(0, 32)}.json`;
  const write = tool('write', () => 'ran', { effect: 'write' });

  it("holds a private record while the window lives, and clears a killed window's", async () => {
    const killed = await site().spawn().joined();
    await killed.end('SIGKILL');
    const records = () => fs.readdirSync(path.join(site().home, 'windows'));
    assert.equal(records().length, 1);

    const window = await site().window({ folders: [killed.folder] });
    const { port, token } = window.record;
    assert.deepEqual(window.record, {
      version: 1,
      sessionId: killed.id,
      label: 'project',
      folders: [killed.folder],
      pid: process.pid,
      port,
      token,
      ...JSON.parse(JSON.stringify(STAMP)),
    });
    assert.deepEqual(records(), [`${port}.json`]);
    for (const name of ['', ...fs.readdirSync(site().home, { recursive: true })]) {
      const file = path.join(site().home, name);
      assertMode(file, fs.statSync(file).isDirectory() ? 0o700 : 0o600);
    }
    window.dispose();
    assert.deepEqual(records(), []);
  });

  it('knows a window to be alive whatever the clock says, and dead after a reboot', async () => {
    const { record, id } = await site().window();
    const file = path.join(site().home, `windows/${record.port}.json`);
    const listed = async () => (await site().cli(['windows'])).stdout.includes(id);
    fs.utimesSync(file, 1, 1);
    assert.equal(await listed(), STAMP.boot !== undefined);
    fs.writeFileSync(file, JSON.stringify({ ...record, boot: 'earlier' }));
    fs.utimesSync(file, 1, 1);
    assert.equal(await listed(), false);
  });

  it('neither uses nor touches what another machine keeps in a shared home', async () => {
    const folders = [scratch()];
    const theirs = { version: 1, machine: 'other', boot: 'other', pid: 2 ** 30, port: 1 };
    const about = { sessionId: 'far-1', label: 'far', folders, token: 'x' };
    const files = {
      'windows/1.json': JSON.stringify({ ...theirs, ...about }),
      [`hubs/${site().port}.json`]: JSON.stringify({ ...theirs, ...about, remoteWindows: [] }),
      [`slots/${sha256(folders[0]).slice(0, 16)}.far-1.${theirs.pid}.json`]: JSON.stringify(theirs),
    };
    writeFiles(site().home, files);
    const { id } = await site().window({ folders });
    const { stdout } = await site().cli(['windows']);
    assert.equal(stdout, `${id} | project | ${folders[0]} | hub\n`);
    for (const [name, text] of Object.entries(files))
      assert.equal(fs.readFileSync(path.join(site().home, name), 'utf8'), text);
  });

  it('gives each of two windows on one folder its own id back', async () => {
    const folders = [scratch()];
    const [first, second] = [await site().window({ folders }), await site().window({ folders })];
    second.dispose();
    assert.equal((await site().window({ folders })).id, second.id);
    first.dispose();
    assert.equal((await site().window({ folders })).id, first.id);
  });

  it('opens the formats of version 1', async () => {
    const folder = scratch();
    const consents = {
      'test.fixture/p1/servers': { answer: 'granted', fingerprint: sha256('npx x') },
    };
    writeFiles(site().home, {
      'hub-token': 'a-token-from-an-earlier-release\n',
      [decisionsName(folder)]: JSON.stringify({
        version: 1,
        workspace: folder,
        trustedAgents: ['test-agent'],
        consents,
      }),
    });
    const window = await site().window({
      folders: [folder],
      tools: [write],
      settings: { approvalMode: 'ask' },
    });
    assert.equal(
      await (await site().hubAgent({ token: 'a-token-from-an-earlier-release' })).text('write'),
      'ran',
    );
    assert.equal(
      await window.registration.requestConsent({ key: 'servers', fingerprint: 'npx x' }),
      'granted',
    );
  });

  it('starts among damaged files, grants nothing from them, and keeps what the person had stored', async () => {
    const folder = scratch();
    const damaged = '{"version":1,"trustedAgents":["test-agent"';
    writeFiles(site().home, {
      'hub-token': '',
      'link-token': '\0\0\0',
      'windows/1.json': '{',
      'windows/2.json': 'null',
      'slots/junk': '',
      'last-tools.json': '{"version":1,"tools":[null,{"listing":7}]}',
      [`hubs/${site().port}.json`]: '{"version":1,"port":1,"remoteWindows":[null]}',
      [decisionsName(folder)]: damaged,
    });
    assert.equal((await (await site().bridge()).toolNames()).length, 3);
    const window = await site().window({
      folders: [folder],
      tools: [write],
      settings: { approvalMode: 'ask' },
    });
    await assert.rejects(site().hubAgent({ token: '' }), /Authorization/);
    const call = (await site().hubAgent()).text('write');
    (await until('a question', () => window.questions[0])).answer('trust');
    assert.equal(await call, 'ran');
    assert.equal(
      fs.readFileSync(path.join(site().home, `${decisionsName(folder)}.damaged`), 'utf8'),
      damaged,
    );
  });

  it("never overwrites a later version's decisions", async () => {
    const folder = scratch();
    const later = '{"version":3,"trustedAgents":["test-agent"]}';
    writeFiles(site().home, { [decisionsName(folder)]: later });
    const window = await site().window({
      folders: [folder],
      tools: [write],
      settings: { approvalMode: 'ask' },
    });
    const call = (await window.connect()).text('write');
    (await until('a question', () => window.questions[0])).answer('trust');
    assert.equal(await call, 'ran');
    assert.match(window.warnings[0], /allowed once.*later vscode-mcp/);
    assert.equal(fs.readFileSync(path.join(site().home, decisionsName(folder)), 'utf8'), later);
  });

  it('fails to start, with the cause, where it cannot be written', async () => {
    const home = path.join(scratch({ file: '' }), 'file/state');
    const window = createBareWindow({ home, settings: { port: site().port } });
    site().defer(window.dispose);
    await assert.rejects(window.runtime.start(), /ENOTDIR/);
  });
});
