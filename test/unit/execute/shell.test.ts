import assert from 'node:assert/strict';
import { defaultShell, describeShell, shellInvocation } from '../../../providers/execute/src/shell';

const machine = (platform, env, files) => ({
  platform,
  env,
  exists: (file) => files.includes(file),
});

describe('execute: the shell', () => {
  it("is the user's where that is like bash, else bash, else sh", () => {
    const files = ['/opt/bin/bash', '/bin/zsh', '/bin/fish', '/bin/sh'];
    const shells = ['/bin/zsh', '/bin/fish', '/bin/sh', '/nowhere/zsh', undefined];
    assert.deepEqual(
      shells.map((SHELL) => defaultShell(machine('linux', { SHELL, PATH: '.:/opt/bin' }, files))),
      ['/bin/zsh', ...Array(4).fill('/opt/bin/bash')],
    );
    const bare = machine('linux', { SHELL: '/bin/fish', PATH: '.' }, ['/bin/fish', 'bash']);
    assert.equal(describeShell(bare), 'sh');
    assert.throws(() => shellInvocation('x', 'bash', bare), /no bash/);
  });

  it("is cmd.exe on Windows, which takes one line, or Git's bash on request", () => {
    const env = { ComSpec: 'C:\\cmd.exe', Path: 'C:\\Windows\\System32;D:\\Git\\cmd' };
    const bash = 'D:\\Git\\bin\\bash.exe';
    const files = ['C:\\Windows\\System32\\bash.exe', 'D:\\Git\\cmd\\git.exe', bash];
    const windows = machine('win32', env, files);
    assert.equal(describeShell(windows), 'cmd.exe (or bash, with shell: "bash")');
    assert.equal(shellInvocation('dir', undefined, windows).file, 'C:\\cmd.exe');
    assert.throws(() => shellInvocation('a\nb', undefined, windows), /one line.*"bash"/);
    assert.deepEqual(shellInvocation('a\nb', 'bash', windows), {
      file: bash,
      args: ['-c', 'a\nb'],
    });
  });
});
