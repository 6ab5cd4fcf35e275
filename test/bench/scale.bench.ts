import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Project, startEditor } from '../editor/ide/project';
import { generatedProject } from './generated-project';
import { compare, reportRatio, timed } from './measure';

const SHARED = { file: 'src/shared.ts', symbol: 'shared' };
const PATIENT = { timeout: 600_000 };

export default async function () {
  const editor = await startEditor({ fixtures: [] });
  try {
    const small = await coldTimes(editor, 500);
    const large = await coldTimes(editor, 5000);
    for (const job of Object.keys(small)) {
      reportRatio({
        name: `${job}: 5,000 files against 500`,
        target: 11,
        ours: [large[job]],
        baseline: [small[job]],
      });
    }
    await againstCompiler(editor);
  } finally {
    await editor.stop();
  }
}

async function coldTimes(editor, size) {
  const project = await new Project().open(editor, generatedProject(size));
  const expect = (tool, args, pattern) =>
    timed(async () => assert.match(await project.agent.text(tool, args, PATIENT), pattern));
  const times = {
    'Cold references': await expect(
      'get_references',
      SHARED,
      new RegExp(`^([^[\n]*\n){${size / 10}}[^[\n]*$`),
    ),
    Rename: await expect(
      'rename_symbol',
      { ...SHARED, new_name: 'common' },
      new RegExp(`in ${size / 20 + 1} files[^[]*$`),
    ),
    'Project check': await expect(
      'get_diagnostics',
      { project: true, timeout_ms: PATIENT.timeout },
      /^No diagnostics\n/,
    ),
  };
  await project.window.kill();
  return times;
}

/** Each round changes a module that 19 others import. */
async function againstCompiler(editor) {
  const project = await new Project().open(editor, generatedProject(1000));
  const file = 'src/feature7/base.ts';
  const text = project.read(file);
  let round = 0;
  const afterEdit = (args) => async () => {
    project.write({ [file]: `${text}export const round = ${round++};\n` });
    assert.match(
      await project.text('get_diagnostics', args),
      /^No diagnostics\n\[checked (1 file and 19|1002 files)/,
    );
  };
  const tsc = [require.resolve('typescript/bin/tsc'), '--noEmit'];
  const baseline = () => promisify(execFile)(process.execPath, tsc, { cwd: project.folder });
  for (const [name, target, args] of [
    ['Affected check', 0.1, { file, affected: true }],
    ['Project check', 1, { project: true }],
  ] as const) {
    await compare({
      name: `${name}, 1,000 files, against tsc`,
      target,
      rounds: 5,
      warmup: 1,
      ours: afterEdit(args),
      baseline,
    });
  }
}
