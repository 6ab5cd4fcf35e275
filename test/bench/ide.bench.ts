import assert from 'node:assert/strict';
import { Project, startEditor } from '../editor/ide/project';
import { FAULT_FILES, FAULTS, FILES } from '../editor/ide/samples';
import { connectBareServer } from './baseline';
import { compare, timed } from './measure';

export default async function () {
  const editor = await startEditor({ fixtures: [] });
  try {
    const project = await new Project().open(editor, { ...FILES, ...FAULT_FILES });
    const bare = await connectBareServer(project.window, bareTools);
    await navigation(project, bare);
    await diagnostics(project, bare);
    await bare.close();
  } finally {
    await editor.stop();
  }
}

function bareTools(vscode) {
  const raw =
    (command) =>
    async ({ file, line, column }) => {
      const position = new vscode.Position(line - 1, column - 1);
      return JSON.stringify(
        await vscode.commands.executeCommand(command, vscode.Uri.file(file), position),
      );
    };
  return {
    get_hover_info: raw('vscode.executeHoverProvider'),
    get_references: raw('vscode.executeReferenceProvider'),
    published: ({ file, isBroken }) =>
      new Promise((resolve) => {
        const check = () => {
          if (vscode.languages.getDiagnostics(vscode.Uri.file(file)).length > 0 !== isBroken)
            return;
          subscription.dispose();
          resolve('');
        };
        const subscription = vscode.languages.onDidChangeDiagnostics(check);
        check();
      }),
  };
}

async function navigation(project, bare) {
  const position = { file: project.path('src/shapes.ts'), line: 12, column: 17 };
  for (const [name, tool, target] of [
    ['Warm hover', 'get_hover_info', 1.25],
    ['Warm references', 'get_references', 1.5],
  ] as const) {
    assert.match(await project.text(tool, position), /square/);
    assert.match(await bare.text(tool, position), /"line"/);
    await compare({
      name,
      window: project.window,
      target,
      ours: () => project.text(tool, position),
      baseline: () => bare.text(tool, position),
    });
  }
}

/** The file is in front, which is where the editor is quickest. */
async function diagnostics(project, bare) {
  const { written, broken, mended, problem } = FAULTS.TypeScript;
  await project.show(written);
  let isBroken = false;
  const published = () => bare.text('published', { file: project.path(written), isBroken });
  const writeThen = (ask) => async () => {
    isBroken = !isBroken;
    project.write({ [written]: isBroken ? broken : mended });
    const ms = await timed(ask);
    // Each round starts with the editor at rest.
    await published();
    return ms;
  };
  await compare({
    name: 'Write to right diagnostics',
    window: project.window,
    target: 0.5,
    rounds: 20,
    warmup: 2,
    selfTimed: true,
    ours: writeThen(async () =>
      assert.match(await project.diagnose(written), isBroken ? problem : /^No diagnostics$/),
    ),
    baseline: writeThen(published),
  });
}
