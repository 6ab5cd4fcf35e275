import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { Agent } from '../../rig/agent';
import { initializeAs, OTHER_UID, withOtherUser } from '../../rig/other-user';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';
import { claudeLocks } from './claude';
import { hears } from './desk';

export function companionTests(desk) {
  const agents = [];
  before(() => until("oxio's file", () => oxioFiles()[0]));
  afterEach(() => Promise.all(agents.splice(0).map((agent) => agent.close())));

  async function connect(address) {
    agents.push(await Agent.connect(address));
    return agents.at(-1);
  }

  function discover(pattern) {
    return fs
      .readdirSync(desk.editor.tmp, { recursive: true, encoding: 'utf8' })
      .filter((name) => pattern.test(name))
      .map((name) => JSON.parse(fs.readFileSync(path.join(desk.editor.tmp, name), 'utf8')));
  }
  const oxioFiles = () => discover(/^oxio-ide-.*\.json$/);
  const geminiFiles = () => discover(/^gemini\/ide\/gemini-ide-server-\d+-\d+\.json$/);

  async function terminalEnvironment() {
    const file = path.join(scratch(), 'env');
    await desk.terminal({
      shellPath: '/bin/sh',
      shellArgs: ['-c', 'env >"$0~"; mv "$0~" "$0"; cat', file],
    });
    await until('the environment', () => fs.existsSync(file));
    return fs.readFileSync(file, 'utf8');
  }

  async function statusOf(port, headers = {}) {
    const request = http.request({
      host: '127.0.0.1',
      port,
      path: '/mcp',
      method: 'POST',
      headers,
    });
    const [response] = await once(request.end('{}'), 'response');
    return response.resume().statusCode;
  }

  it('oxio: is found by the variable and the file, and gets an earlier selection and a diff', async () => {
    await desk.select('lines.txt', [1, 0, 1, 3]);
    const port = Number(/^OXIO_IDE_PORT=(\d+)$/m.exec(await terminalEnvironment())[1]);
    assert.deepEqual(oxioFiles(), [{ port }]);
    const agent = await connect({ port, name: 'oxio' });
    const context = await hears(agent, 'two');
    assert.deepEqual((await agent.call('getSelection')).structuredContent, context);
    const { answer } = await desk.propose({}, { agent });
    await desk.press('Control+Enter');
    assert.deepEqual(await answer, { accepted: true });
  });

  it('oxio: serves three tools, no route to another, and no web page', async () => {
    const [{ port }] = oxioFiles();
    const session_id = desk.window.record.sessionId;
    assert.ok((await desk.agent.toolNames()).includes('execute'));
    const command = 'touch intruder';
    for (const address of [
      { port },
      { port, query: `?session_id=${encodeURIComponent(session_id)}` },
      { port, token: desk.window.record.token },
    ]) {
      const agent = await connect(address);
      assert.deepEqual((await agent.toolNames()).sort(), ['closeDiff', 'getSelection', 'openDiff']);
      for (const [name, args] of [
        ['execute', { command }],
        ['execute', { command, session_id }],
        ['call_tool', { name: 'execute', arguments: { command } }],
        ['find_tools', {}],
        ['terminal_list_sessions', {}],
      ]) {
        const { isError } = await agent.call(name, args).catch(() => ({ isError: true }));
        assert.ok(isError, `${name} answered`);
      }
    }
    assert.equal(await statusOf(port, { Origin: 'http://127.0.0.1' }), 403);
    assert.equal(await statusOf(port, { Host: 'example.test' }), 403);
    assert.equal(await statusOf(desk.window.record.port), 401);
  });

  withOtherUser(() => {
    it('oxio: refuses another user of the machine', async () => {
      const [{ port }] = oxioFiles();
      assert.equal((await initializeAs(process.geteuid(), port)).status, 200);
      const { status, body } = await initializeAs(OTHER_UID, port);
      assert.equal(status, 403);
      assert.match(body, /only the user who runs the editor/);
    });
  });

  slow(() => {
    it('gemini: follows the setting, needs its token, and answers by notification', async () => {
      const [oxio] = oxioFiles();
      assert.deepEqual(geminiFiles(), []);
      await desk.window.configure({ 'vscode-mcp.companions': ['gemini'] });
      const { port, authToken, workspacePath } = await until('the file', () => geminiFiles()[0]);
      assert.deepEqual([workspacePath, oxioFiles()], [desk.folder, []]);
      await assert.rejects(statusOf(oxio.port), /ECONN/);
      assert.equal(await statusOf(port), 401);
      const environment = await terminalEnvironment();
      assert.match(environment, new RegExp(`^GEMINI_CLI_IDE_SERVER_PORT=${port}$`, 'm'));
      assert.doesNotMatch(environment, new RegExp(`OXIO_IDE_PORT|${authToken}`));

      const agent = await connect({ port, token: authToken });
      const filePath = desk.path('lines.txt');
      const open = (newContent) => agent.call('openDiff', { filePath, newContent });
      const answers = () =>
        agent.notifications.filter(({ method }) => method.startsWith('ide/diff'));
      await open('replaced');
      const long = 'a long proposal\n'.repeat(5000);
      assert.deepEqual((await open(long)).content, []);
      const closed = await agent.text('closeDiff', { filePath, suppressNotification: true });
      assert.deepEqual(JSON.parse(closed), { content: long });
      await open('accepted');
      await desk.read('lines.txt');
      await desk.click('Accept');
      await until('the answer', () => answers().length > 0);
      assert.deepEqual(
        answers().map(({ method, params }) => [method, params]),
        [['ide/diffAccepted', { filePath, content: 'accepted' }]],
      );

      await open('abandoned');
      await agent.close();
      await desk.noDiffs();

      await desk.window.configure({ 'vscode-mcp.companions': null });
      await until('oxio to return', () => oxioFiles().length > 0);
      assert.deepEqual([oxioFiles(), geminiFiles()], [[oxio], []]);
    });
  });

  it('remove their files when the window closes', async () => {
    await until('the lock file', () => claudeLocks(desk)[0]);
    await desk.window.close();
    await until('the lock file to go', () => !claudeLocks(desk)[0]);
    await until(
      'the file to go',
      () => !fs.readdirSync(desk.editor.tmp).some((name) => name.startsWith('oxio-')),
    );
  });
}
