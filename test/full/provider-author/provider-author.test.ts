import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Editor } from '../../rig/editor';
import { shell } from '../../rig/shell';
import { root, scratch, writeFiles } from '../../rig/support';

describe('an extension built outside the repository from docs/providers.md', function () {
  this.timeout(600_000);
  const page = fs.readFileSync(path.join(root, 'docs/providers.md'), 'utf8');
  const blocks = [...page.matchAll(/^`([\w./-]+)`:\n\n```\w+\n([^]*?)^```/gm)];
  const project = scratch(Object.fromEntries(blocks.map(([, name, code]) => [name, code])));
  let output, editor;

  before(async () => {
    // The rest is built already, and npm would build it all again under the other tests.
    const packed = scratch();
    const kit = `node -e "import('./scripts/lib/kit.mjs').then((it) => it.buildKit())"`;
    await shell(`${kit}; npm pack --pack-destination "$TO"`, {
      cwd: root,
      env: { TO: packed, VSMCP_INSTALLING: '1' },
    });
    output = await shell(/^```sh\n([^]*?)^```/m.exec(page)[1], {
      cwd: project,
      env: { PACKAGE: path.join(packed, fs.readdirSync(packed)[0]) },
    });
  });
  after(() => editor?.stop());

  it('passes its unit test with no editor', () => {
    assert.match(output, /first_lines stops after count lines[^]* pass 1\n. fail 0/);
  });

  it("gets nothing from the npm scope that is another project's", async () => {
    await shell('! grep -r @vscode-mcp/ package-lock.json node_modules/vscode-mcp/dist/kit', {
      cwd: project,
    });
    const misuse =
      "import { testCall } from 'vscode-mcp/kit'; export const n: number = testCall().signal;";
    writeFiles(project, { 'src/misuse.ts': misuse });
    const errors = await shell('npx tsc --noEmit || rm src/misuse.ts', { cwd: project });
    assert.match(errors, /'AbortSignal' is not assignable to type 'number'/);
  });

  it('serves its tools through the hub, beside a host that has no other provider', async () => {
    editor = await Editor.start({ extensions: [path.join(project, 'greeter-1.0.0.vsix')] });
    await editor.open(scratch({ 'a.txt': 'one\ntwo\nthree\n' }));
    const agent = await editor.doors.hubAgent();
    assert.equal(await agent.text('greet', { who: 'Ada' }), 'Hello, Ada');
    assert.equal(await agent.text('first_lines', { file: 'a.txt', count: 2 }), 'one\ntwo');
    assert.equal(await agent.text('first_lines', { file: 'a.txt' }), 'one\ntwo\nthree\n');
    assert.equal(await agent.text('repeat', { text: ' a ' }), 'aa');
    assert.match(await agent.error('first_lines', { file: 'a.txt', count: 0 }), /count/);
  });
});
