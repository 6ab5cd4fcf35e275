import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { RECONNECT_MS } from '../../../providers/terminal/src/delays';
import {
  MAX_CLOSED,
  MAX_TERMINALS,
  MAX_UNNAMED_PER_AGENT,
  NAMED_IDLE_MS,
  Pool,
} from '../../../providers/terminal/src/pool';
import { readSettings } from '../../../providers/terminal/src/settings';
import { marker } from '../../../providers/terminal/src/shells/markers';
import { Terminal } from '../../../providers/terminal/src/terminal';

const client = { id: 'one', name: 'one' };
const settings = readSettings((key) =>
  key === 'shellStartBindMs' ? 10 : key === 'shellReadDrainMs' ? 0 : undefined,
);

/** A terminal whose shell is played by the test. */
function scripted(name, hasStarted = false) {
  let listener;
  const scripts = {
    key: 'key',
    offer: () => 'run',
    withdraw() {},
    dispose() {},
    hasStarted: () => hasStarted,
  };
  const engine = {
    integrated: true,
    pid: undefined,
    mark: 'NO_SUCH=mark',
    write() {},
    dispose() {},
  };
  const terminal = new Terminal(
    name,
    '/',
    scripts as never,
    () => settings,
    (given) => ((listener = given), engine),
  );
  const say = (kind, value = '') => listener.data(marker('key', kind, value));
  say('prompt', '0');
  say('ready');
  return Object.assign(terminal, { say, listener });
}

const open = async (name) => scripted(name, true);
const runUnnamed = (pool, engine = 'auto', who = client) =>
  pool.withUnnamed(
    who,
    engine,
    { open, suits: () => true },
    (terminal) => (terminal.start('job', 0), terminal),
  );
const finish = (terminal) => {
  terminal.say('begin', String(terminal.active.number));
  terminal.say('end', '0');
  terminal.say('prompt', '0');
  terminal.say('ready');
  return terminal;
};
const clientNumber = (index) => ({ id: `id${index}`, name: `client ${index}` });

describe('the pool of terminals', () => {
  it('bounds the terminals of a window, and gives a freed name out again', async () => {
    const pool = new Pool(() => false);
    const create = () => pool.create(client, 't', open);
    const all = await Promise.all(Array.from({ length: MAX_TERMINALS }, create));
    assert.equal(new Set(all.map(({ name }) => name)).size, MAX_TERMINALS);
    await assert.rejects(create(), /32 terminals.*terminal_close: t, t_1/);
    pool.remove(all[1]);
    assert.equal((await create()).name, 't_1');
  });

  it("bounds an agent's overlapping unnamed runs", async () => {
    const pool = new Pool(() => false);
    const all = await Promise.all(
      Array.from({ length: MAX_UNNAMED_PER_AGENT }, () => runUnnamed(pool)),
    );
    assert.equal(new Set(all).size, MAX_UNNAMED_PER_AGENT);
    await assert.rejects(runUnnamed(pool), /All 8 .* busy/);
    finish(all[3]);
    assert.equal(await runUnnamed(pool), all[3]);
  });

  it('stays in the terminal that it moved to when a job was left running', async () => {
    const pool = new Pool(() => false);
    const [server, next] = [await runUnnamed(pool), await runUnnamed(pool)];
    [server, next].forEach(finish);
    assert.equal(await runUnnamed(pool), next);
  });

  it('opens another for unnamed runs when the engine setting changes', async () => {
    const pool = new Pool(() => false);
    const first = await runUnnamed(pool);
    finish(first);
    assert.notEqual(await runUnnamed(pool, 'force-fallback'), first);
  });

  it("keeps an ended agent's terminal until its job ends", async () => {
    const pool = new Pool(() => false);
    const terminal = await runUnnamed(pool);
    pool.endClient(client);
    await new Promise(setImmediate);
    assert.equal(terminal.isClosed, false);
    finish(terminal);
    await terminal.closed;
    assert.deepEqual(pool.list(), []);
  });

  it('names an unnamed terminal after its client, in one word', async () => {
    const pool = new Pool(() => false);
    const names = [];
    for (const name of ['claude-code', 'My "Agent" $(bug)', '', 'claude-code', 'é'.repeat(99)]) {
      names.push((await runUnnamed(pool, 'auto', { id: String(names.length), name })).name);
    }
    assert.deepEqual(names, [
      'claude-code',
      'My-Agent-bug',
      'agent',
      'claude-code_1',
      'é'.repeat(40),
    ]);
  });

  it('makes room with the stalest terminal that is idle, untouched and of no live client', async () => {
    const pool = new Pool(({ id }) => id === 'id0');
    const all = [];
    for (let index = 0; index < MAX_TERMINALS; index++) {
      all.push(await runUnnamed(pool, 'auto', clientNumber(index)));
    }
    const [connected, , answered, halfTyped, spare, nextSpare] = all;
    [connected, answered, halfTyped, spare, nextSpare].forEach(finish);
    answered.listener.typed('y\r');
    halfTyped.listener.data('git com');
    await runUnnamed(pool);
    assert.deepEqual(
      all.filter(({ isClosed }) => isClosed),
      [spare],
    );
    await runUnnamed(pool);
    await assert.rejects(runUnnamed(pool), /32 terminals/);
    assert.deepEqual(
      all.filter(({ isClosed }) => isClosed),
      [spare, nextSpare],
    );
  });

  it('closes the terminals of a client that does not come back, its named ones much later', async () => {
    mock.timers.enable({ apis: ['setTimeout', 'Date'] });
    const pool = new Pool(({ id }) => id === 'id1');
    try {
      const [gone, back] = [0, 1].map(clientNumber);
      const unnamed = finish(await runUnnamed(pool, 'auto', gone));
      const named = await pool.create(gone, 'named', open);
      const kept = finish(await runUnnamed(pool, 'auto', back));
      [gone, back].forEach((each) => pool.disconnectClient(each));
      mock.timers.tick(RECONNECT_MS);
      await unnamed.closed;
      await new Promise(setImmediate);
      assert.equal(named.isClosed, false);
      mock.timers.tick(NAMED_IDLE_MS);
      await named.closed;
      assert.deepEqual(pool.list(), [kept]);
    } finally {
      mock.timers.reset();
    }
  });

  for (const leave of ['endClient', 'disconnectClient']) {
    it(`closes the terminals that were still opening at ${leave}`, async () => {
      mock.timers.enable({ apis: ['setTimeout', 'Date'] });
      const pool = new Pool(() => false);
      try {
        const opening = [runUnnamed(pool), pool.create(client, 'named', open)];
        pool[leave](client);
        const [unnamed, named] = await Promise.all(opening);
        finish(unnamed);
        mock.timers.tick(NAMED_IDLE_MS);
        await new Promise(setImmediate);
        assert.deepEqual([unnamed.isClosed, named.isClosed], [true, true]);
      } finally {
        mock.timers.reset();
      }
    });
  }

  it('changes the default terminal only when told to', async () => {
    const pool = new Pool(() => false);
    const [first, second] = [
      await pool.create(client, 'a', open),
      await pool.create(client, 'b', open),
    ];
    pool.find(client, 'a');
    assert.equal(pool.find(client), second);
    pool.use(client, first);
    assert.equal(pool.find(client), first);
  });

  it('remembers a bounded number of terminals that closed by themselves', async () => {
    const pool = new Pool(() => false);
    for (let index = 0; index <= MAX_CLOSED; index++) {
      const terminal = await pool.create(client, `t${index}`, open);
      terminal.close(0);
      await terminal.closed;
    }
    assert.equal(pool.find(client, 't1').isClosed, true);
    assert.throws(() => pool.find(client, 't0'), /No terminal is named "t0"/);
  });
});

describe('a terminal whose markers come late', () => {
  it('says that a command was not run only if the shell has not started it', async () => {
    const slow = scripted('slow', true).start('job', 0);
    const stuck = scripted('stuck', false).start('job', 0);
    await stuck.ended;
    assert.deepEqual([slow.ending, stuck.ending.kind], [undefined, 'not-run']);
  });

  it('does not end a typed line at the prompt of the run before it', () => {
    const terminal = scripted('t');
    const own = terminal.start('job', 0);
    terminal.say('begin', '1');
    terminal.say('end', '0');
    terminal.type('false\r');
    const typed = terminal.active;
    terminal.say('prompt', '0');
    assert.equal(typed.ending, undefined);
    terminal.say('prompt', '1');
    assert.deepEqual(typed.ending, { kind: 'finished', code: 1 });
    assert.equal(terminal.awaited, own);
  });
});
