import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { until } from '../../rig/support';

export default function (rig) {
  it("serves separately packaged tools, a third party's too, in the first list", async () => {
    const names = await rig.agent.toolNames();
    assert.ok(names.includes('execute') && names.includes('greet'));
    assert.equal(await rig.agent.text('greet', { who: 'you' }), 'Hello, you');
  });

  it('lets a provider come and go, and survives a broken one', async () => {
    await rig.window.run((vscode, _, { context, state }) => {
      const api = vscode.extensions.getExtension('vscode-mcp.host').exports.getAPI(1);
      const register = (id, provideTools) =>
        api.registerProvider(context.extension, { id, label: id, provideTools });
      const tool = {
        name: 'odd',
        description: '',
        effect: 'read',
        inputSchema: { type: 'object' },
        run: () => 7,
      };
      state.registrations = [
        register('hangs', () => new Promise(() => {})),
        register('throws', () => Promise.reject(new Error('boom'))),
        register('mixed', () => [tool, { ...tool, name: 'execute' }, { name: 'half' }]),
      ];
    });
    await until(
      'list_changed',
      () => rig.agent.received('notifications/tools/list_changed').length,
    );
    assert.ok((await rig.agent.toolNames()).includes('odd'));
    assert.match(await rig.agent.error('odd'), /malformed result/);
    await until('the reasons in the log', async () => {
      const log = await rig.window.log();
      return ['failed: boom', '"execute": its name is taken', '"half": its description'].every(
        (why) => log.includes(why),
      );
    });
    await rig.window.run((_vscode, _, { state }) =>
      state.registrations.forEach((each) => each.dispose()),
    );
    assert.ok(!(await rig.agent.toolNames()).includes('odd'));
  });

  it('refuses an API version that it lacks', async () => {
    await assert.rejects(
      rig.window.run((vscode) =>
        vscode.extensions.getExtension('vscode-mcp.host').exports.getAPI(2),
      ),
      /has API version 1, not 2/,
    );
  });

  it('hides disabled tools at once, whatever the repository says', async () => {
    await rig.window.configure({ 'vscode-mcp.disabledTools': ['gre*'] });
    await until('it to go', async () => !(await rig.agent.toolNames()).includes('greet'));
    assert.match(
      await rig.agent.error('call_tool', { name: 'greet', arguments: { who: 'x' } }),
      /disabledTools/,
    );
    await rig.window.configure({ 'vscode-mcp.disabledTools': null });
    await until('it to return', async () => (await rig.agent.toolNames()).includes('greet'));
  });

  it('logs one line per call, with no secret', async () => {
    const agent = await rig.window.connect({ name: 'logged\nagent' });
    await agent.text('execute', { command: 'echo hunter2', env: { KEY: 'hunter2' } });
    const log = await until(
      'the line',
      async () => (await rig.window.log()).includes('logged') && rig.window.log(),
    );
    assert.equal(log.match(/execute by "logged\\nagent": ok in \d+ ms/g).length, 1);
    assert.ok(!log.includes('hunter2') && !log.includes(rig.window.record.token));
  });

  it('gives terminals the port and the id, and no secret', async () => {
    const file = path.join(rig.editor.tmp, 'terminal-env');
    await rig.window.run((vscode, file) => {
      vscode.window.createTerminal({
        shellPath: '/bin/sh',
        shellArgs: ['-c', `env > '${file}.new'; mv '${file}.new' '${file}'`],
      });
    }, file);
    await until('the terminal', () => fs.existsSync(file));
    const { port, sessionId, token } = rig.window.record;
    const env = fs.readFileSync(file, 'utf8');
    assert.ok(
      env.includes(`VSMCP_PORT=${port}\n`) && env.includes(`VSMCP_SESSION_ID=${sessionId}\n`),
    );
    assert.ok(!env.includes(token));
  });
}
