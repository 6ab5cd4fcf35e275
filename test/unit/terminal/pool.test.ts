import assert from 'node:assert/strict';
import {
  MAX_CLOSED,
  MAX_TERMINALS,
  MAX_UNNAMED_PER_AGENT,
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
  const engine = { integrated: true, pid: undefined, write() {}, dispose() {} };
  const terminal = new Terminal(
    name,
    scripts as never,
    () => settings,
    (given) => ((listener = given), engine),
  );
  const say = (kind, value = '') => listener.data(marker('key', kind, value));
  say('prompt', '0');
  say('ready');
  return Object.assign(terminal, { say });
}

const open = async (name) => scripted(name, true);
const runUnnamed = (pool, engine = 'auto') =>
  pool.withUnnamed(client, engine, open, (terminal) => (terminal.start('job', 0), terminal));
const finish = (terminal) => {
  terminal.say('begin', String(terminal.active.number));
  terminal.say('end', '0');
};

describe('the pool of terminals', () => {
  it('bounds the terminals of a window, and gives a freed name out again', async () => {
    const pool = new Pool();
    const create = () => pool.create(client, 't', open);
    const all = await Promise.all(Array.from({ length: MAX_TERMINALS }, create));
    assert.equal(new Set(all.map(({ name }) => name)).size, MAX_TERMINALS);
    await assert.rejects(create(), /32 terminals.*terminal_close: t, t_1/);
    pool.remove(all[1]);
    assert.equal((await create()).name, 't_1');
  });

  it("bounds an agent's overlapping unnamed runs", async () => {
    const pool = new Pool();
    const all = await Promise.all(
      Array.from({ length: MAX_UNNAMED_PER_AGENT }, () => runUnnamed(pool)),
    );
    assert.equal(new Set(all).size, MAX_UNNAMED_PER_AGENT);
    await assert.rejects(runUnnamed(pool), /All 8 .* busy/);
    finish(all[3]);
    assert.equal(await runUnnamed(pool), all[3]);
  });

  it('stays in the terminal that it moved to when a job was left running', async () => {
    const pool = new Pool();
    const [server, next] = [await runUnnamed(pool), await runUnnamed(pool)];
    [server, next].forEach(finish);
    assert.equal(await runUnnamed(pool), next);
  });

  it('opens another for unnamed runs when the engine setting changes', async () => {
    const pool = new Pool();
    const first = await runUnnamed(pool);
    finish(first);
    assert.notEqual(await runUnnamed(pool, 'force-fallback'), first);
  });

  it("keeps an ended agent's terminal until its job ends", async () => {
    const pool = new Pool();
    const terminal = await runUnnamed(pool);
    pool.endClient(client);
    await new Promise(setImmediate);
    assert.equal(terminal.isClosed, false);
    finish(terminal);
    await terminal.closed;
    assert.deepEqual(pool.list(), []);
  });

  it('remembers a bounded number of terminals that closed by themselves', async () => {
    const pool = new Pool();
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
    finish(terminal);
    terminal.type('false\r');
    const typed = terminal.active;
    terminal.say('prompt', '0');
    assert.equal(typed.ending, undefined);
    terminal.say('prompt', '1');
    assert.deepEqual(typed.ending, { kind: 'finished', code: 1 });
    assert.equal(terminal.awaited, own);
  });
});
