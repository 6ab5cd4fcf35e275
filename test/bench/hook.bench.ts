import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { codeServer } from '../../scripts/lib/programs';
import { Editor } from '../rig/editor';
import { root, scratch, writeFiles } from '../rig/support';
import { compare, timed } from './measure';

const FILES = 1000;
const USERS = 10;

const shared = (parameters) => `export function fmt(${parameters}): string {\n  return '';\n}\n`;

/** Ten files use the one that is edited. The rest import each other in chains of ten. */
function project() {
  const files = { 'tsconfig.json': '{ "compilerOptions": { "strict": true } }' };
  for (let n = 1; n < FILES; n++) {
    const head =
      n <= USERS
        ? "import { fmt } from './shared';\nfmt(1);\n"
        : n % 10 > 1
          ? `import { f${n - 1}_0 } from './m${n - 1}';\nf${n - 1}_0([]);\n`
          : '';
    const body = (k) =>
      `export function f${n}_${k}(items: { id: number }[]) {\n  return items.filter((item) => item.id > ${k}).map((item) => String(item.id));\n}\n`;
    files[`src/m${n}.ts`] = head + [0, 1, 2, 3, 4].map(body).join('');
  }
  return scratch({ ...files, 'src/shared.ts': shared('cents: number') });
}

export default async function () {
  const folder = project();
  const editor = await Editor.start({ extensions: ['ide', 'changes'] });
  let hook;
  try {
    const window = await editor.open(folder);
    await editor.doors.cli(['connect', 'claude', '--write'], { env: { HOME: editor.home } });
    const settings = fs.readFileSync(path.join(editor.home, '.claude/settings.json'), 'utf8');
    const { command, args } = JSON.parse(settings).hooks.PostToolUse[0].hooks[0];
    hook = (event) => {
      const edit = {
        hook_event_name: event,
        cwd: folder,
        tool_name: 'Write',
        tool_input: { file_path: 'src/shared.ts' },
      };
      return spawnSync(command, args, { input: JSON.stringify(edit), encoding: 'utf8' }).stdout;
    };
    await (
      await window.connect()
    ).text('get_diagnostics', { file: 'src/shared.ts', affected: true });

    await compare({
      name: 'The hook after an edit that breaks 10 of 1,000 files, against `tsc --noEmit`',
      target: 0.2,
      selfTimed: true,
      rounds: 7,
      warmup: 2,
      async ours() {
        writeFiles(folder, { 'src/shared.ts': shared('cents: number') });
        hook('UserPromptSubmit');
        hook('PreToolUse');
        writeFiles(folder, { 'src/shared.ts': shared('cents: number, currency: string') });
        return timed(() => assert.match(hook('PostToolUse'), /10 new problems/));
      },
      baseline: () =>
        timed(() =>
          spawnSync(
            process.execPath,
            [path.join(root, 'node_modules/typescript/bin/tsc'), '--noEmit'],
            { cwd: folder },
          ),
        ),
    });
    await window.close();
  } finally {
    await editor.stop();
  }

  await compare({
    name: 'A hook with no editor open, against a bare start of the same Node',
    target: 2,
    rounds: 50,
    warmup: 5,
    ours: () => assert.equal(hook('PostToolUse'), ''),
    baseline: () => spawnSync(codeServer().node, ['-e', '']),
  });
}
