import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Roster } from '../../../core/src/mesh/roster';
import { Router } from '../../../core/src/mesh/router';
import { useFakeTimers } from '../../rig/fake-timers';

describe('a window that has left', () => {
  const clock = useFakeTimers();
  const member = (id) => ({
    id,
    label: id,
    folders: [],
    realFolders: [],
    isLocal: true,
    service: {
      onDidChangeTools: () => ({ dispose() {} }),
      callTool: async () => ({ content: [{ type: 'text', text: id }] }),
    },
  });

  it('is expected back for 15 s, and only then does its neighbour get an unaddressed call', async () => {
    const roster = new Roster();
    for (const id of ['gone', 'neighbour']) roster.add(member(id));
    roster.remove('gone');
    let answer;
    const request = { name: 'where', arguments: {}, caller: { id: 'c', name: 'c' } };
    void new Router(roster, {}).callTool(request).then(({ content }) => (answer = content[0].text));
    for (const [ms, expected] of [
      [14_999, undefined],
      [1, 'neighbour'],
    ]) {
      clock.tick(ms);
      await nextTurn();
      assert.equal(answer, expected);
    }
  });
});

describe('a client that listens', () => {
  it('moves to a closer window, though one hub serves both', () => {
    const heard = new Set();
    const service = {
      onDidChangeTools: () => ({ dispose() {} }),
      subscribe: ({ pin }) => (heard.add(pin), { dispose: () => heard.delete(pin) }),
    };
    const roster = new Roster();
    const open = (id, folder) =>
      roster.add({ id, label: id, folders: [folder], realFolders: [], isLocal: false, service });
    open('outer', '/project');
    const caller = { id: 'c', name: 'c', pin: '/project/app' };
    const subscription = new Router(roster, {}).subscribe(caller, () => {});
    assert.deepEqual([...heard], ['outer']);
    open('inner', '/project/app');
    assert.deepEqual([...heard], ['inner']);
    subscription.dispose();
    assert.deepEqual([...heard], []);
  });
});
