import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { writeFiles } from '../../rig/support';

export default function (rig) {
  const cli = (...args) =>
    rig.editor.doors.cli(args, { cwd: rig.window.folder, env: { HOME: rig.editor.home } });

  /** Writes a file as Claude Code would, between the hooks of its settings. */
  async function write(name, content) {
    const settings = fs.readFileSync(path.join(rig.editor.home, '.claude/settings.json'), 'utf8');
    const cwd = rig.window.folder;
    async function run(event) {
      const { command, args } = JSON.parse(settings).hooks[event][0].hooks[0];
      const running = promisify(execFile)(command, args, {
        env: { VSMCP_HOOK_TIMEOUT_MS: '50000' },
      });
      const input = {
        hook_event_name: event,
        cwd,
        tool_name: 'Write',
        tool_input: { file_path: path.join(cwd, name) },
      };
      running.child.stdin.end(JSON.stringify(input));
      const { stdout } = await running;
      return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
    }
    assert.equal(await run('PreToolUse'), '');
    writeFiles(cwd, { [name]: content });
    return run('PostToolUse');
  }

  after(() => fs.rmSync(path.join(rig.window.folder, 'src/tax'), { recursive: true }));

  it('tell of the caller that an edit broke, and of no old error; check gives both', async () => {
    await cli('connect', 'claude', '--write');
    const rate = (parameters) => `export function rate(${parameters}) {}\nmissing;\n`;
    assert.match(await write('src/tax/rate.ts', rate('')), /1 new.*\nsrc\/tax\/rate.ts:2:1 error/);
    assert.equal(await write('src/tax/use.ts', "import { rate } from './rate';\nrate();\n"), '');
    assert.equal(
      await write('src/tax/rate.ts', `\n\n${rate('land: string')}`),
      'VS Code found 1 new problem after this edit:\nsrc/tax/use.ts:2:1 error Expected 1 arguments, but got 0. (ts 2554)',
    );
    const { code, stdout } = await cli('check', 'src/tax/rate.ts');
    assert.deepEqual([code, stdout.match(/ error /g).length], [1, 2]);

    assert.equal(await write('src/tax/rate.ts', 'export function rate() {}\n'), '');
    assert.equal((await cli('check', 'src/tax/rate.ts')).code, 0);
    for (const name of ['notes.txt', 'README.md', '.env'])
      assert.equal(await write(`src/tax/${name}`, 'a=b\n'), '');
    assert.equal((await cli('check', 'src/tax/rate.ts', 'src/tax/README.md')).code, 0);
    assert.equal((await cli('check', 'src/tax/README.md')).code, 2);
  });
}
