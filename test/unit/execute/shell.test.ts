import assert from 'node:assert/strict';
import { shellInvocation } from '../../../providers/execute/src/shell';

describe('execute: the shell', () => {
  it("is the user's where that is POSIX and present, else sh", () => {
    const shells = ['/bin/bash', '/usr/bin/fish', '/nowhere/zsh', undefined];
    assert.deepEqual(
      shells.map((SHELL) => shellInvocation('x', 'linux', { SHELL }).file),
      ['/bin/bash', '/bin/sh', '/bin/sh', '/bin/sh'],
    );
  });

  it('is cmd.exe on Windows, which gets one line verbatim', () => {
    assert.deepEqual(shellInvocation('echo "a b"', 'win32', { ComSpec: 'C:\\cmd.exe' }), {
      file: 'C:\\cmd.exe',
      args: ['/d', '/s', '/c', '"echo "a b""'],
      windowsVerbatimArguments: true,
    });
    assert.throws(() => shellInvocation('a\nb', 'win32', {}), /one line/);
  });
});
