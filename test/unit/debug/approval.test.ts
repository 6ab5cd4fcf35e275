import assert from 'node:assert/strict';
import path from 'node:path';
import { approvalFor } from '../../../providers/debug/src/debugger/launch/approval';
import { isWindows } from '../../rig/platform';

const request = (configuration, more = {}) => {
  const given = { name: 'It', request: 'launch', ...configuration };
  const variables = { folder: '/w', inputs: [] };
  return approvalFor({ targets: [{ configuration: given, variables, ...more }] });
};
const command = (configuration) => request(configuration).commands[0];

describe('the request to start a debugger', () => {
  it('gives the command that each debugger runs', () => {
    const lines = {
      "node --inspect a.js 'two words'": {
        type: 'node',
        program: '${workspaceFolder}/a.js',
        runtimeArgs: ['--inspect'],
        args: ['two words'],
      },
      'npm test': { type: 'node', runtimeExecutable: 'npm', runtimeArgs: ['test'] },
      [isWindows ? "python '\\elsewhere\\a.py'" : 'python /elsewhere/a.py']: {
        type: 'debugpy',
        program: '/elsewhere/a.py',
      },
      'go test ./pkg': { type: 'go', mode: 'test', program: '/w/pkg' },
      './ls': { type: 'lldb-dap', program: 'ls' },
    };
    for (const [line, configuration] of Object.entries(lines)) {
      assert.deepEqual(command(configuration), { command: line, cwd: path.normalize('/w') });
    }
  });

  it('lets no rule allow a configuration that does more than its command says', () => {
    const more = [
      { type: 'lldb-dap', initCommands: ['shell touch x'] },
      { type: 'lldb-dap', runtimeExecutable: 'ls' },
      { type: 'debugpy', python: '/bin/other' },
      { type: 'node', args: '; touch x' },
      { type: 'node', args: ['${command:any}'] },
      { type: 'node', cwd: '${env:WHERE}' },
      { type: 'node', request: 'attach' },
      { type: 'unknown' },
    ];
    for (const each of more) assert.equal(command({ program: 'a', ...each }).shell, 'debugger');
    const { summary } = request({ type: 'lldb-dap', program: 'a', initCommands: ['one', 'two'] });
    assert.equal(summary, 'Run "It" in the lldb-dap debugger\n  initCommands: one, two');
  });

  it('keeps the values of variables out of what is recorded', () => {
    const forms = [
      { env: { KEY: 's=cret' } },
      { env: ['KEY=s=cret'] },
      { environment: [{ name: 'KEY', value: 's=cret' }] },
    ];
    for (const form of forms) {
      const { commands, summary } = request({ type: 'node', program: 'a.js', ...form });
      assert.deepEqual(commands[0].env, { KEY: 's=cret' });
      assert.doesNotMatch(summary + commands[0].command, /cret/);
    }
  });

  it('lists the tasks around the program', () => {
    const task = (name) => ({ name, command: { command: `make ${name}` }, dependencies: [] });
    const { commands } = request(
      { type: 'node', program: 'a.js' },
      { task: task('all'), taskAfter: task('clean') },
    );
    assert.deepEqual(
      commands.map((each) => each.command),
      ['make all', 'node a.js', 'make clean'],
    );
  });
});
