import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { queryObjects } from 'node:v8';
import { localPath } from '../../../providers/debug/src/debugger/session/bindings';
import { Handles, MAX_HANDLES } from '../../../providers/debug/src/debugger/session/handles';
import { DebugRun } from '../../../providers/debug/src/debugger/session/run';
import { MAX_ENDED_RUNS } from '../../../providers/debug/src/debugger/session/runs';
import { slow } from '../../rig/slow';
import { conversations, me } from './sessions';

describe('debug sessions', () => {
  let runs, open;
  beforeEach(() => ({ runs, open } = conversations()));
  afterEach(() => runs.dispose());
  const variables = (reference) => ({ kind: 'variables', reference, start: 0 });

  it('never lets a handle name a value of a later stop', () => {
    const { adapter, event, request } = open();
    event('stopped', { threadId: 1 });
    const old = adapter.pauses.handles.issue(variables(7));
    assert.equal(runs.resolve('variables', old).target.reference, 7);
    assert.throws(() => runs.resolve('frame', old), /stale or unknown/);
    request('next', { threadId: 1 })();
    event('stopped', { threadId: 1 });
    assert.notEqual(adapter.pauses.handles.issue(variables(7)), old);
    assert.throws(() => runs.resolve('variables', old), /stale/);
  });

  it('forgets the oldest handle past the limit', () => {
    const handles = new Handles();
    const [first] = Array.from({ length: MAX_HANDLES }, (_, index) =>
      handles.issue(variables(index)),
    );
    assert.ok(handles.get(first));
    handles.issue(variables(-1));
    assert.equal(handles.get(first), undefined);
  });

  it('stays paused when a step is refused', () => {
    const { adapter, event, request } = open();
    event('stopped', { threadId: 1, allThreadsStopped: true });
    const { handles } = adapter.pauses;
    const answer = request('stepOut', { threadId: 1 });
    assert.equal(adapter.pauses.latest, undefined);
    answer({ success: false });
    assert.deepEqual(
      [1, 2].map((id) => adapter.pauses.isPaused(id)),
      [true, true],
    );
    assert.equal(adapter.pauses.handles, handles);
  });

  it('keeps a stop that overtakes the answer to continue', () => {
    const { adapter, event, request } = open();
    event('stopped', { threadId: 1 });
    event('stopped', { threadId: 2 });
    const answer = request('continue', { threadId: 1 });
    event('stopped', { threadId: 3 });
    answer();
    assert.deepEqual(
      adapter.pauses.all.map(({ threadId }) => threadId),
      [3],
    );
  });

  it('resumes one thread alone where the adapter says so', () => {
    const { adapter, event, request } = open();
    event('stopped', { threadId: 1 });
    event('stopped', { threadId: 2 });
    request('continue', { threadId: 2 })({ body: { allThreadsContinued: false } });
    assert.deepEqual(
      [1, 2].map((id) => adapter.pauses.isPaused(id)),
      [true, false],
    );
  });

  it('lets other threads run during a step only where they all pause together', () => {
    for (const allThreadsStopped of [true, false]) {
      const { adapter, event, request } = open();
      for (const threadId of [1, 2]) event('stopped', { threadId, allThreadsStopped });
      request('next', { threadId: 2 })();
      assert.equal(adapter.pauses.isPaused(1), !allThreadsStopped);
    }
  });

  it('ends when parent and child both have, and knows no exit code unless told', () => {
    const parent = open();
    const child = open({ parentSession: parent.session });
    assert.equal(child.adapter.id, 'd1.1');
    parent.event('terminated');
    parent.request('disconnect');
    parent.adapter.end();
    child.event('output', { category: 'stdout', output: 'late' });
    child.event('exited', { exitCode: 9 });
    assert.equal(parent.run.ended, false);
    child.adapter.end();
    assert.equal(parent.run.ended, true);
    assert.equal(parent.adapter.interrupted, false);
    assert.equal(parent.run.exit.code, undefined);
    assert.equal(parent.run.takeNewOutput('a').pieces[0].text, 'late');
    assert.deepEqual(parent.run.takeNewOutput('a').pieces, []);
    assert.equal(parent.run.takeNewOutput('b').pieces.length, 1);
  });

  it('takes the programs of a debug terminal as sessions of their own', () => {
    const terminal = open({ type: 'node-terminal' });
    assert.equal(open({ parentSession: terminal.session }).adapter.id, 'd2');
  });

  it('reads the exit of the process that js-debug spawned, not what the program prints', async () => {
    const { run, event } = open({ type: 'pwa-node', configuration: { outputCapture: 'std' } });
    const child = spawn(process.execPath, ['-e', 'process.exit(4)']);
    event('output', { category: 'console', output: `${child.spawnargs.join(' ')}\n` });
    event('output', { category: 'stderr', output: 'Process exited with code 9\r\n' });
    assert.equal(run.exit.code, undefined);
    await once(child, 'exit');
    assert.equal(run.exit.code, 4);
  });

  it('defaults to the last that stopped, unless an end is news', () => {
    const [first, second] = [open(), open()];
    assert.equal(runs.select(me).run, second.run);
    first.event('stopped', { threadId: 1 });
    assert.equal(runs.select(me).run, first.run);
    second.adapter.end();
    assert.equal(runs.select(me).run, second.run);
    second.run.endReported = true;
    assert.equal(runs.select(me).run, first.run);
    assert.equal(runs.select(me, second.session.name).run, second.run);
  });

  it("takes somebody else's session only by name, or as the only one", () => {
    const other = { id: 'other', name: 'Other' };
    const theirs = open({ owner: other, name: 'twin' });
    assert.equal(runs.select(me).run, theirs.run);
    const persons = open({ owner: null });
    assert.throws(() => runs.select(me), /d1 "twin" \(started by Other\), d2 .* \(the user's\)/);

    const mine = open({ name: 'twin' });
    theirs.event('stopped', { threadId: 1 });
    assert.equal(runs.select(me).run, mine.run);
    assert.equal(runs.select(me, 'twin').run, mine.run);
    assert.equal(runs.select(me, 'd1').run, theirs.run);

    for (const { adapter } of [persons, mine]) adapter.end();
    mine.run.endReported = true;
    assert.equal(runs.select(me).run, mine.run);
    theirs.adapter.end();
    const later = open({ owner: null });
    assert.equal(runs.select(me).run, later.run);
  });

  it("is the person's to drive once they step it", () => {
    const { run, request } = open();
    run.driver = me;
    request('stackTrace');
    request('next', { __vscodeMcp: true });
    assert.equal(run.driver, me);
    request('next');
    assert.equal(run.driver, undefined);
  });

  it('tells a signal from an exit code, as delve and lldb give them', () => {
    const delve = (status) => {
      const { run, event } = open({ type: 'go' });
      event('output', {
        category: 'console',
        output: `Process 7 has exited with status ${status}\n`,
      });
      event('output', { category: 'stdout', output: 'Process 7 has exited with status 5\n' });
      return run.exit;
    };
    const lldb = (exitCode) => {
      const { run, event } = open({ type: 'lldb-dap' });
      event('stopped', { reason: 'exception', description: 'signal SIGSEGV: invalid address' });
      event('exited', { exitCode });
      return run.exit;
    };
    const [exited, killed] = [
      { code: 3, signal: undefined },
      { code: undefined, signal: 'SIGSEGV' },
    ];
    assert.deepEqual([delve(3), delve(-11), lldb(3), lldb(11)], [exited, killed, exited, killed]);
  });

  it('refuses a name that two live sessions have', () => {
    open({ name: 'twin' });
    open({ name: 'twin' });
    assert.throws(() => runs.select(me, 'twin'), /Several .* d1 "twin", d2 "twin"/);
  });

  it('keeps only the latest ended sessions', () => {
    for (let count = 0; count < MAX_ENDED_RUNS; count++) open().adapter.end();
    open().adapter.end();
    assert.ok(runs.select(me, 'd1'));
    open();
    assert.throws(() => runs.select(me, 'd1'), /No debug session is named/);
  });

  slow(() => {
    it('lets go of the sessions that it has forgotten', () => {
      const before = queryObjects(DebugRun, { format: 'count' });
      for (let count = 0; count < 5 * MAX_ENDED_RUNS; count++) open().adapter.end();
      assert.ok(queryObjects(DebugRun, { format: 'count' }) <= before + MAX_ENDED_RUNS + 1);
    });
  });

  it("fills in an adapter's refusal", () => {
    const { adapter, request } = open();
    const error = { format: 'No {what} at {unknown}', variables: { what: 'runtime' } };
    request('launch')({ success: false, body: { error } });
    assert.equal(adapter.failure, 'No runtime at {unknown}');
  });

  it('remembers that a breakpoint was bound, and where', () => {
    const { adapter, request, event } = open();
    const args = { source: { path: '/a.js' }, breakpoints: [{ line: 2 }] };
    request('setBreakpoints', args)({ body: { breakpoints: [{ id: 5, verified: false }] } });
    event('breakpoint', { breakpoint: { id: 5, verified: true, line: 4 } });
    event('breakpoint', { breakpoint: { id: 5, verified: false } });
    assert.equal(adapter.bindings.find({ file: '/a.js', line: 2 }).verified, true);
    assert.equal(adapter.bindings.find({ file: '/a.js', line: 2 }, 'now').verified, false);
    assert.deepEqual(adapter.bindings.movedTo('/a.js', 4), [2]);
  });

  it('reads paths that the editor spelt as URIs', () => {
    assert.equal(localPath('vscode-remote://h%3A1/a%20b/%C3%A9%25.js', 'linux'), '/a b/é%.js');
    assert.equal(localPath('file:///c%3A/x/y.js', 'win32'), 'c:\\x\\y.js');
    assert.equal(localPath('/100%20.js', 'linux'), '/100%20.js');
  });
});
