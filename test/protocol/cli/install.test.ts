import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { runCli } from '../../rig/cli';
import { emptyProfile } from '../../rig/profile';
import { slow } from '../../rig/slow';
import { scratch } from '../../rig/support';

describe('vscode-mcp install and uninstall', () => {
  slow(() => {
    it("put a subset into the real editor's profile, and take it out", async () => {
      const { env, flags, installed } = emptyProfile();
      const install = await runCli(['install', '--only', 'execute', '--', ...flags], { env });
      assert.equal(install.code, 0, install.stderr);
      assert.deepEqual(installed(), ['execute', 'host']);
      const uninstall = await runCli(['uninstall', '--', ...flags], { env });
      assert.match(uninstall.stdout, /Removed execute, host/, uninstall.stderr);
      assert.deepEqual(installed(), []);
    });
  });

  function editorThatRuns(script) {
    const file = path.join(scratch(), 'code');
    fs.writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o700 });
    return ['--only', 'host', '--editor', file];
  }

  for (const [what, args, why] of [
    ['no editor', () => ['--only', 'host'], /No editor was found.*--editor/],
    ['a missing editor', () => ['--only', 'host', '--editor', 'nope'], /nope was not found/],
    [
      'an editor named without --editor',
      () => ['--only', 'host', 'cursor'],
      /"cursor".*use --editor/,
    ],
    ['an unknown provider', () => ['--only', 'ide,nope'], /"nope" is no provider.*execute/],
    [
      'an editor that fails',
      () => editorThatRuns('echo disk full >&2; exit 1'),
      /failed:\ndisk full/,
    ],
    [
      'an editor that keeps an old version',
      () => editorThatRuns('echo vscode-mcp.host@0.0.1'),
      /did not install host/,
    ],
  ] as const) {
    it(`exits with 2 for ${what}`, async () => {
      const { code, stderr } = await runCli(['install', ...args()], { env: { PATH: '/nowhere' } });
      assert.match(stderr, why);
      assert.equal(code, 2);
    });
  }
});
