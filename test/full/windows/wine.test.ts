import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { cliPath } from '../../rig/cli';
import { scratch } from '../../rig/support';
import { bundle, onWindows, runInWine } from './wine';

const OUTPUTS = {
  'echo héllo 日本': 'héllo 日本\n[exit code: 0]',
  'echo "a & b"&& echo c': '"a & b"\nc\n[exit code: 0]',
  'echo %OS% !OS! a^&b': 'Windows_NT !OS! a&b\n[exit code: 0]',
  'echo %OS:_=-%| find "-"': 'Windows-NT\n[exit code: 0]',
  'exit 3': '[exit code: 3]',
};

describe('on Node for Windows, under Wine', function () {
  this.timeout(400_000);
  let seen, leftover;

  before(async () => {
    const folder = scratch({ 'commands.json': JSON.stringify(Object.keys(OUTPUTS)) });
    const [report, commands] = ['report.json', 'commands.json'].map((name) =>
      path.join(folder, name),
    );
    leftover = scratch({ a: '' });
    const script = await bundle([path.join(__dirname, 'inside.ts')], 'inside.js');
    await runInWine(script, [cliPath, report, commands, leftover].map(onWindows));
    seen = JSON.parse(fs.readFileSync(report, 'utf8'));
    assert.deepEqual([seen.platform, seen.error], ['win32', undefined], JSON.stringify(seen));
  });

  it('connects, starts the bridge by the launcher, and disconnects', () => {
    assert.deepEqual([seen.connect, seen.left], [0, []]);
  });

  it('runs commands in cmd.exe, says so, and reads what they print', () => {
    assert.match(seen.description, /in cmd\.exe/);
    assert.deepEqual(seen.outputs, OUTPUTS);
  });

  it("keeps the window's id, the bridge and the record through a reload", () => {
    assert.deepEqual([seen.keepsId, seen.afterReload], [true, '[exit code: 0]']);
    assert.match(seen.log, /exit 3.*failed, exit 3[^]*exit 0/);
  });

  it('clears up what a process has left when it exits', () => {
    assert.equal(fs.existsSync(leftover), false);
  });

  it('starts no program of the working directory', () => assert.deepEqual(seen.planted, []));
});
