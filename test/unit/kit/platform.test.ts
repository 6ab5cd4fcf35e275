import { childEnvironment, isInside, isProgram, whenReleased } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { membersOfTree, parsePs } from '../../../core/kit/src/process-table';

const refusal = (code) => Object.assign(new Error(code), { code });

describe('kit: platforms', () => {
  it('repeats a change that Windows refuses while the file is held, and no other', async () => {
    const failing =
      (...codes) =>
      async (isRepeat) => {
        if (codes.length > 0) throw refusal(codes.shift());
        return isRepeat;
      };
    assert.equal(await whenReleased(failing(), 'win32'), false);
    assert.equal(await whenReleased(failing('EPERM', 'EBUSY', 'EACCES'), 'win32'), true);
    await assert.rejects(whenReleased(failing('ENOSPC'), 'win32'), /ENOSPC/);
    await assert.rejects(whenReleased(failing('EPERM'), 'linux'), /EPERM/);
  });

  it("takes the Microsoft Store's alias for a program, but no folder or missing file", () => {
    const files = [process.execPath, __dirname, path.join(__dirname, 'none')];
    assert.deepEqual(
      files.map((file) => isProgram(file)),
      [true, false, false],
    );
    const statSync = () => {
      throw refusal('EACCES');
    };
    assert.equal(isProgram(process.execPath, { accessSync: fs.accessSync, statSync }), true);
  });

  it("drops the editor's private variables", () => {
    const inherited = {
      PATH: '/bin',
      VSCODE_IPC_HOOK: 'x',
      ELECTRON_RUN_AS_NODE: '1',
      HASHED_PASSWORD: 'x',
    };
    assert.deepEqual(childEnvironment({ A: 'b' }, inherited, 'linux'), { PATH: '/bin', A: 'b' });
  });

  it('overrides a variable whatever its case on Windows alone', () => {
    assert.deepEqual(childEnvironment({ path: 'new' }, { Path: 'old' }, 'win32'), { path: 'new' });
    assert.deepEqual(childEnvironment({ path: 'new' }, { Path: 'old' }, 'darwin'), {
      Path: 'old',
      path: 'new',
    });
  });

  it('knows what is inside a folder', () => {
    const inside = (inner, outer, style) => isInside(inner, outer, path[style]);
    assert.deepEqual(
      ['/r', '/r/..x', '/r2', '/'].map((file) => inside(file, '/r', 'posix')),
      [true, true, false, false],
    );
    assert.deepEqual(
      ['c:/R/a', 'D:\\r\\a'].map((file) => inside(file, 'C:\\r', 'win32')),
      [true, false],
    );
  });

  it("finds a tree in macOS's process list: its group, its mark and their descendants", () => {
    const ps = [
      '   10     1    10 Ss   sh -c x',
      '   11    10    11 S    sleep 5',
      '   12     1    12 S    d MARK=1.',
      '   13    12    13 R+   e',
      '   14    10    10 Z    (x)',
      '   20     1    20 S    other MARK=12.',
    ];
    assert.deepEqual(membersOfTree(parsePs(ps.join('\n'), 'MARK=1.'), 10).sort(), [10, 11, 12, 13]);
  });
});
