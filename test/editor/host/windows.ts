import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { scratch, until } from '../../rig/support';
import { stubbornTree } from './execute';

export default function (rig) {
  let open, agent;
  const pwd = async (client, session_id?) =>
    (await client.text('execute', { command: 'pwd', session_id })).split('\n')[0];
  const hubWindow = () =>
    until('a hub', async () => {
      const lines = await agent.text('terminal_list_sessions').catch(() => '');
      return open.find(({ record }) => new RegExp(`^${record.sessionId} .* hub$`, 'm').test(lines));
    });

  before(async () => {
    open = [
      rig.window,
      await rig.editor.open(scratch({}, 'beta')),
      await rig.editor.open(scratch({}, 'gamma')),
    ];
    agent = await rig.editor.doors.hubAgent();
  });

  it('lands each call in the window that it names, through the hub, the bridge and the shell', async () => {
    for (const { folder, record } of open) {
      for (const name of [record.sessionId, record.label, path.join(folder, 'x')])
        assert.equal(await pwd(agent, name), folder);
      assert.equal(await pwd(await rig.editor.doors.bridge({ cwd: folder })), folder);
      const { stdout } = await rig.editor.doors.cli(['call', 'execute', '{"command":"pwd"}'], {
        cwd: folder,
      });
      assert.equal(stdout, `${folder}\n[exit code: 0]\n`);
    }
    assert.match(
      await agent.error('execute', { command: 'pwd' }),
      /ambiguous[^]*alpha[^]*beta[^]*gamma/,
    );
  });

  for (const [how, end] of [
    ['closed', 'close'],
    ['killed', 'kill'],
  ]) {
    it(`carries on when the hub is ${how}, whose children end with it`, async () => {
      const hub = await hubWindow();
      open = open.filter((window) => window !== hub);
      const [survivor] = open;
      const session_id = survivor.record.sessionId;
      const gate = path.join(scratch(), 'gate');
      const waitAtGate = (name) => ({
        command: `touch ${gate}.${name}; until [ -e ${gate} ]; do sleep 0.05; done; echo through`,
        session_id,
      });
      const direct = (await rig.editor.doors.bridge({ cwd: survivor.folder })).text(
        'execute',
        waitAtGate('bridge'),
      );
      // Until a call has its stream, no other hub can end it in words.
      let streams = 0;
      const options = { onresumptiontoken: () => streams++ };
      const inFlight = agent.error('execute', waitAtGate('hub'), options);
      const tree = stubbornTree();
      const doomed = agent.error(
        'execute',
        { command: tree.command, session_id: hub.record.sessionId },
        options,
      );
      await tree.pids();
      await until(
        'both calls',
        () => streams === 2 && fs.existsSync(`${gate}.bridge`) && fs.existsSync(`${gate}.hub`),
      );

      let isCalling = true;
      const answers = new Set();
      const caller = (async () => {
        // A closed client fails without yielding, which would freeze mocha after a failure.
        while (isCalling && agent.client.transport)
          await pwd(agent, session_id).then(
            (folder) => answers.add(folder),
            () => {},
          );
      })();
      await hub[end]();
      assert.match(await inFlight, /may have run/);
      assert.match(await doomed, /may have run/);
      await hubWindow();
      isCalling = false;
      await caller;

      answers.add(await pwd(agent, session_id));
      assert.deepEqual([...answers], [survivor.folder]);
      fs.writeFileSync(gate, '');
      assert.equal(await direct, 'through\n[exit code: 0]');
      await tree.ended();
      const record = path.join(rig.editor.stateFolder, `windows/${hub.record.port}.json`);
      assert.equal(fs.existsSync(record), how === 'killed');
    });
  }
}
