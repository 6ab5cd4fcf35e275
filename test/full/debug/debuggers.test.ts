import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { valuesOf } from '../../editor/debug/tracing';
import { idOn, useWorkbench } from '../../editor/debug/workbench';
import { withNativeDebuggers } from '../../fixtures/debug-project';
import { isAlive, until, writeFiles } from '../../rig/support';

/** The same four programs for each debugger. A place is a file and a line. */
const DEBUGGERS = {
  delve: {
    program: (name) => `go/${name}/main.go`,
    call: ['go/sum/main.go', 11],
    addition: ['go/sum/sum.go', 6],
    function: 'main.sum',
    unreached: ['go/early/main.go', 7],
    crash:
      /at go\/crash\/main\.go:4 in main\.divide[^]*Uncaught exception: panic: .*divide by zero/,
    death: /Uncaught exception: panic: runtime error[^]*\[exit code: 2\]$/,
  },
  lldb: {
    program: (name) => `c/${name}`,
    call: ['c/sum.c', 15],
    addition: ['c/sum.c', 6],
    function: 'sum',
    unreached: ['c/early.c', 5],
    crash: /at c\/crash\.c:4 in divide[^]*Received signal SIGFPE/,
    death: /\[killed by SIGFPE, no exit code\]$/,
  },
};

describe('debug provider: delve and lldb', () => {
  const bench = useWorkbench({ options: withNativeDebuggers });
  const { text, error, control } = bench;
  const breakAt = ([file, line], more = {}) => bench.breakAt(file, line, more);
  const offered = (refusal) => JSON.parse(/^debug_start (.*)$/m.exec(refusal)[1]);

  it('traces a command for Go, and for a built program', async () => {
    const trace = (command, at) => text('trace', { command, at: [at], timeout_ms: 100_000 });
    const hit = /^Hit 1 at go\/sum\/sum\.go:6 in \S+, called from go\/sum\/(\w+)\.go:/;
    assert.equal(hit.exec(await trace('cd go && go run ./sum', 'go/sum/sum.go:6'))?.[1], 'main');
    const tested = await trace('cd go && go test ./sum -run Test -v', 'go/sum/sum.go:6');
    assert.equal(hit.exec(tested)?.[1], 'sum_test');
    assert.match(tested, /=== RUN/);
    assert.match(
      await trace('./c/sum', 'c/sum.c:6'),
      /^Hit 1 at c\/sum\.c:6 in sum, called from c\/sum\.c:15 in main\n/,
    );
  });

  for (const [name, facts] of Object.entries(DEBUGGERS)) {
    const start = (program, more = {}) => text('start', { file: facts.program(program), ...more });
    const at = ([file, line]) => new RegExp(`^Stopped \\(\\w+\\) at ${file}:${line} `);

    describe(name, () => {
      it('stops on a condition, evaluates, assigns, steps and gives the exit code', async () => {
        await breakAt(facts.addition, { condition: 'i == 2' });
        const stop = await start('sum');
        assert.match(stop, at(facts.addition));
        assert.match(stop, /\n6 \| total \+= items\[i\];?\nLocals:[^]* total = 2\n {2}i = 2$/m);
        assert.doesNotMatch(stop, /~r0|dlv help/);
        assert.equal(await control('evaluate', { expression: 'items[i] + 1' }), '4');
        assert.match(
          await error('control', { action: 'evaluate', expression: 'c' }),
          /failed.* '?c\b/,
        );
        await control('evaluate', { expression: 'total = 40' });
        assert.match(await control('next'), /^ {2}total = 43$/m);
        const end = await control('continue');
        assert.match(
          end,
          /terminated\.\nNew output:\n--- stdout ---\nsum is 43\n\[exit code: 0\]$/,
        );
        assert.match(await text('console_output'), /^a warning$/m);
      });

      it('steps in and out, and shows frames and members', async () => {
        await breakAt(facts.call);
        assert.match(await start('sum'), at(facts.call));
        assert.match(await control('stepIn'), /^Stopped \(step\) at .* in (main\.)?sum /);
        const state = await text('state', { max_depth: 2 });
        assert.match(state, /^ {4}(\[0\]|\*items) = 1$/m);
        assert.match(state, /… \d+ library frames/);
        const frame_id = idOn(state, /main at /, 'frame_id');
        assert.match(await text('state', { frame_id }), /^Frame (main\.)?main at /m);
        assert.match(await control('stepOut'), at(facts.call));
        assert.match(await error('state', { frame_id }), /stale/);
      });

      it('stops at a function and at a count of hits, and logs', async () => {
        await text('breakpoints', { action: 'add', function: facts.function });
        await breakAt(facts.addition, { hit_condition: '2' });
        await breakAt([facts.addition[0], 8], { log_message: 'total is {total}' });
        assert.match(await start('sum'), /^Stopped \(.*breakpoint\) at .* in (main\.)?sum /);
        assert.doesNotMatch(await text('breakpoints', { action: 'list' }), /not bound|ignores/);
        assert.match(await control('continue'), /^ {2}i = 2$/m);
        assert.match(await control('continue'), /total is 5[^]*\[exit code: 0\]$/);
      });

      it("shows a crash in the program's own frame", async () => {
        const stop = await start('crash');
        assert.match(stop, facts.crash);
        assert.match(stop, /Locals:\n {2}a = 1\n {2}b = 0\nStack:/);
        assert.equal(await control('evaluate', { expression: 'a + b' }), '1');
        assert.match(await control('continue'), facts.death);
      });

      it('reports a non-zero exit, and the breakpoint that it came before', async () => {
        await breakAt(facts.unreached);
        assert.match(
          await start('early'),
          /terminated\.\nNo breakpoint was hit\.\n.*not reached:\n.*\n\[exit code: 3\]$/,
        );
      });

      it('traces lines, a crash and a hang', async () => {
        const trace = (program, more = {}) =>
          text('trace', { file: facts.program(program), ...more });
        const sum = await trace('sum', { at: [facts.addition.join(':')], watch: ['items[i]'] });
        assert.deepEqual(valuesOf(sum, 'total'), ['0', '2']);
        assert.deepEqual(valuesOf(sum, 'watch items[i]'), ['2', '3']);
        assert.match(sum, /sum is 5\n[^]*\[exit code: 0\]$/);
        assert.match(
          await trace('crash'),
          /^(Uncaught|Received).*\nat .* in (main\.)?divide\n.*\n {2}a = 1\n {2}b = 0\nStack:[^]*(code: 2|SIGFPE, no exit code)\]$/,
        );

        const hang = await trace('loop', { timeout_ms: 15_000 });
        assert.match(hang, /^Still running\nat \S*loop[^]*turns = \d[^]*had not finished in 15s/);
        assert.equal(isAlive(Number(/pid (\d+)/.exec(hang)[1])), false);
      });

      it('pauses, restarts and ends an endless loop', async () => {
        const printed = async () => /pid (\d+)/.exec(await text('console_output'));
        await start('loop', { timeout_ms: 0 });
        const [, first] = await until('the loop', printed);
        assert.match(await control('pause'), /^Stopped \(pause\) at \S*loop[^]*turns = \d/);
        assert.match(await control('continue', { timeout_ms: 300 }), /\[STILL RUNNING/);
        await control('restart', { timeout_ms: 0 });
        const [, second] = await until('the new loop', printed);
        assert.doesNotMatch(await text('stop'), /exit code: /);
        assert.deepEqual([first, second].map(Number).map(isAlive), [false, false]);
      });
    });
  }

  it('gives a way to start a C file, which works', async () => {
    fs.rmSync(`${bench.folder}/c/early`);
    const refusal = await error('start', { file: 'c/early.c' });
    execSync(/\(on its own: (.*)\), and start/.exec(refusal)[1]);
    assert.match(await text('start', offered(refusal)), /\[exit code: 3\]$/);
  });

  it('shows the caller of a crash in the C library', async () => {
    const config = { type: 'lldb-dap', program: `${bench.folder}/c/crash`, args: ['x'] };
    assert.match(await text('start', { config }), /crash\.c:8 in main[^]*SIGSEGV[^]*count = 2/);
  });

  it('starts a Go test, a file outside any module, and the tests of a library', async () => {
    assert.match(await text('start', { file: 'go/sum/sum_test.go' }), /got 5[^]*exit code: 1\]$/);
    writeFiles(bench.folder, {
      'alone.go': 'package main\n\nfunc main() { println("alone") }\n',
      'go/lib/lib.go': 'package lib\n',
      'go/lib/lib_test.go': 'package lib\n\nimport "testing"\n\nfunc TestIt(*testing.T) {}\n',
    });
    assert.match(await text('start', { file: 'alone.go' }), /alone\n\[exit code: 0\]$/);
    const refusal = await error('start', { file: 'go/lib/lib.go' });
    assert.match(await text('start', offered(refusal)), /PASS\n\[exit code: 0\]$/);
  });

  it('binds a breakpoint that is set through a link, once, and removes it', async () => {
    fs.symlinkSync('.', `${bench.folder}/link`);
    const programs = [
      ['sum.js', 'sum.js', 4],
      ['sum.py', 'sum.py', 7],
      ['go/sum/main.go', 'go/sum/sum.go', 6],
      ['c/sum', 'c/sum.c', 6],
    ];
    for (const [file, source, line] of programs) {
      await breakAt([`link/${source}`, line]);
      assert.match(await text('start', { file }), new RegExp(`^Stopped .*${source}:${line} `));
      assert.match(await text('breakpoints', { action: 'list' }), /\[bound at /);
      await text('breakpoints', { action: 'clear' });
      assert.match(await control('continue'), /terminated/);
    }
    await breakAt(['link/sum.js', 2], { log_message: 'entered' });
    assert.equal((await text('start', { file: 'sum.js' })).match(/^entered$/gm).length, 1);

    execFileSync('cc', ['-g', `${bench.folder}/link/c/sum.c`, '-o', `${bench.folder}/c/linked`]);
    await breakAt(['link/c/sum.c', 6]);
    assert.match(await text('start', { file: 'c/linked' }), /^Stopped .*sum\.c:6 /);
    assert.match(await text('stop'), /link\/sum\.js:2 \(.*\/link is a symbolic link to /);
  });

  for (const [file, line] of [
    ['workers.py', 'workers.py:5'],
    ['go/workers/main.go', 'go/workers/main.go:6'],
    ['c/workers', 'c/workers.c:5'],
  ]) {
    it(`traces each of 40 threads once, in ${file}`, async () => {
      const trace = await text('trace', { file, at: [line], max_hits: 100, timeout_ms: 55_000 });
      const ids = valuesOf(trace, 'id')
        .map(Number)
        .sort((a, b) => a - b);
      assert.deepEqual(ids, [...Array(40).keys()], trace);
      assert.doesNotMatch(trace, /incomplete/);
    });
  }

  it('traces through a source map, a link and a child process, and within the size of a result', async () => {
    const area = await text('trace', { file: 'area.ts', at: ['area.ts:8'] });
    assert.match(
      area,
      /^Hit 1 at area\.ts:8 [^]* result = 42\n {2}Return value = 42\nUncaught exception: Error: area 42.*\nat area\.ts:11/,
    );
    const family = await text('trace', { file: 'parent.js', at: ['parent.js:5', 'parent.js:9'] });
    assert.deepEqual(valuesOf(family, 'role'), ["'child'", "'parent'"]);
    fs.symlinkSync('c', `${bench.folder}/sources`);
    assert.deepEqual(
      valuesOf(await text('trace', { file: 'c/sum', at: ['sources/sum.c:6'] }), 'i'),
      ['1', '2'],
    );

    await bench.window.configure({ 'vscode-mcp.maxOutputBytes': 2000 });
    const many = await text('trace', { file: 'c/workers', at: ['c/workers.c:5'], max_hits: 1000 });
    await bench.window.configure({ 'vscode-mcp.maxOutputBytes': null });
    assert.match(many, /No more fit in a result.*\n\[exit code: 0\]$/);
    assert.ok(many.length < 2000);
  });

  it("gives the compiler's errors", async () => {
    writeFiles(bench.folder, { 'go/bad/main.go': 'package main\n\nfunc main() { nope() }\n' });
    assert.match(
      await error('start', { file: 'go/bad/main.go' }),
      /main\.go:3:15: undefined: nope/,
    );
  });
});
