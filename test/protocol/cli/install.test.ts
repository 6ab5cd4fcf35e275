import assert from 'node:assert/strict';
import { runCli } from '../../rig/cli';
import { programThatPrints } from '../../rig/platform';
import { emptyProfile } from '../../rig/profile';
import { slow } from '../../rig/slow';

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

  const editorThatSays = (line, code = 0) => [
    '--only',
    'host',
    '--editor',
    programThatPrints(line, code),
  ];

  for (const [what, args, why] of [
    ['no editor', () => ['--only', 'host'], /No editor was found.*--editor/],
    ['a missing editor', () => ['--only', 'host', '--editor', 'nope'], /nope was not found/],
    [
      'an editor named without --editor',
      () => ['--only', 'host', 'cursor'],
      /"cursor".*use --editor/,
    ],
    ['an unknown provider', () => ['--only', 'ide,nope'], /"nope" is no provider.*execute/],
    ['an editor that fails', () => editorThatSays('disk full', 1), /failed:\ndisk full/],
    [
      'an editor that keeps an old version',
      () => editorThatSays('vscode-mcp.host@0.0.1'),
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
