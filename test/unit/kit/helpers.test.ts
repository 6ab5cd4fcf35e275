import {
  defineTool,
  deferred,
  Emitter,
  firstChars,
  inTemporaryFolder,
  lastChars,
  lineAndColumn,
  RecentMap,
  testCall,
  SerialQueue,
  until,
  usualLineEnd,
} from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import fs from 'node:fs';

describe('kit: small helpers', () => {
  it('never keeps half of a character', () => {
    const counts = [-1, 0, 1, 2, 3, 9];
    assert.deepEqual(
      counts.map((count) => firstChars('a😀', count)),
      ['', '', 'a', 'a', 'a😀', 'a😀'],
    );
    assert.deepEqual(
      counts.map((count) => lastChars('😀a', count)),
      ['', '', 'a', 'a', '😀a', '😀a'],
    );
  });

  it('reads every kind of line end', () => {
    assert.deepEqual(lineAndColumn('a\r\nb\rc\nde', 8), { line: 4, column: 2 });
    assert.deepEqual(['a', 'a\nb\r\n', 'a\nb\r\nc\r\n'].map(usualLineEnd), [
      undefined,
      '\n',
      '\r\n',
    ]);
  });

  it('forgets the entry that was set longest ago, and only past its capacity', () => {
    const map = new RecentMap(2).set('a', 1).set('b', 2).set('a', 3);
    assert.deepEqual([...map.keys()], ['b', 'a']);
    assert.deepEqual([...map.set('c', 4).keys()], ['a', 'c']);
  });

  it('takes turns in order, past a failure', async () => {
    const [turns, gate, order] = [new SerialQueue(), deferred(), []];
    const first = turns.take(() => gate.promise.finally(() => order.push(1)));
    const second = turns.take(() => order.push(2));
    gate.reject(new Error('boom'));
    await assert.rejects(first, /boom/);
    await second;
    assert.deepEqual(order, [1, 2]);
  });

  it('waits for a condition, keeps the value that met it, and stops listening', async () => {
    const changed = new Emitter();
    let [value, checks] = [0, 0];
    const check = () => (checks++, value);
    assert.equal(await until(changed.event, check, 1), 0);
    const waiting = until(changed.event, check, 60_000);
    for (value of [0, 7, 0]) changed.fire();
    assert.equal(await waiting, 7);
    await assert.rejects(until(changed.event, check, 60_000, AbortSignal.abort('gone')), /gone/);
    checks = 0;
    changed.fire();
    assert.equal(checks, 0);
  });

  it('removes a temporary folder after a failure too', async () => {
    let folder;
    const fail = async (lent) => assert.fail(`${(folder = lent)} ${fs.readdirSync(lent).length}`);
    await assert.rejects(inTemporaryFolder(fail), /vscode-mcp-\w+ 0/);
    assert.equal(fs.existsSync(folder), false);
  });

  it('hands each call the plan that was made for it', async () => {
    let count = 0;
    const tool = defineTool({
      prepare: async () => ({ plan: ++count }),
      run: (_input, _call, plan) => `plan ${plan}`,
    });
    const calls = [testCall(), testCall()];
    for (const call of calls) await tool.prepare({}, call);
    const results = await Promise.all(calls.map((call) => tool.run({}, call)));
    assert.deepEqual(
      results.map(({ content }) => content[0].text),
      ['plan 1', 'plan 2'],
    );
  });
});
