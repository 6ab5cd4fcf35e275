import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { hookFields, OUR_HOOK } from '../../../core/src/cli/connect/hook-entries';
import { hookScript, launcherScript } from '../../../core/src/cli/connect/launcher';
import { StateFolder } from '../../../core/src/state/state-folder';
import { posixOnly } from '../../rig/platform';
import { scratch, writeFiles } from '../../rig/support';

const FORMS = ['no shell', 'shell', 'one command'] as const;

function run(command, args?) {
  const options = { shell: !args, encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(command, args ?? [], options);
  return [status, stdout + stderr];
}

describe('the command of a hook', () => {
  const onWindows = (runtime) =>
    new StateFolder(
      scratch({ 'bin/vscode-mcp.cmd': launcherScript([runtime], '', 'win32') }, "O'Neil"),
    );

  posixOnly(() => {
    it('succeeds in silence whatever has become of the launcher, also without its args', () => {
      for (const folder of ['plain', `it's ("$odd")`]) {
        const state = new StateFolder(scratch({ 'bin/other': '' }, folder));
        const program = (name, text) => fs.writeFileSync(state.pathOf(name), text, { mode: 0o700 });
        const hooks = FORMS.map((form) => hookFields(form, 'claude', state, 'linux'));
        assert.equal('args' in hooks[0], folder === 'plain');
        const assertPrints = (text) => {
          for (const { command, args } of hooks)
            for (const given of [args, undefined]) assert.deepEqual(run(command, given), [0, text]);
        };
        program('bin/vscode-mcp-hook', hookScript('linux'));
        assertPrints('');
        program('bin/vscode-mcp', '#!/bin/sh\necho "$@"; echo no >&2; exit 2\n');
        assertPrints('hook claude\n');
      }
    });
  });

  it('runs on Node with no shell on Windows, and succeeds without the bundle', () => {
    const state = onWindows('C:\\100%\\node.exe');
    const { command, args } = hookFields('no shell', 'claude', state, 'win32');
    assert.equal(command, 'C:\\100%\\node.exe');
    writeFiles(state.root, { 'bin/vscode-mcp-hook.cjs': hookScript('win32') });
    assert.deepEqual(run(process.execPath, args), [0, '']);
    writeFiles(state.root, {
      'bin/vscode-mcp.cjs': 'console.log(process.env.VSMCP_HOME, ...process.argv.slice(2))',
    });
    const printed = `${fs.realpathSync(state.root)} hook claude\n`;
    assert.deepEqual(run(process.execPath, args), [0, printed]);
  });

  it('names PowerShell on Windows where there is no Node', () => {
    const { command, shell } = hookFields('no shell', 'claude', onWindows('C:\\Code.exe'), 'win32');
    assert.equal(shell, 'powershell');
    assert.match(String(command), /& '.*O''Neil.*exit 0$/);
  });

  it('is known as ours in every form', () => {
    const state = onWindows('C:\\node.exe');
    for (const platform of ['linux', 'win32'] as const) {
      for (const form of FORMS) {
        const { command, args } = hookFields(form, 'claude', state, platform);
        assert.match(JSON.stringify([command, args]), OUR_HOOK);
      }
    }
    assert.doesNotMatch('"vscode-mcp check", "/src/vscode-mcp-hooks/lint"', OUR_HOOK);
  });
});
