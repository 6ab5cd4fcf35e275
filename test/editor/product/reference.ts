import assert from 'node:assert/strict';
import fs from 'node:fs';
import { generatedPages } from '../../reference/pages';
import { manifests, settingsOf, toolsByProvider } from '../../reference/product';
import { breaks, currentSurface, readReleased } from '../../reference/surface';

export default function (rig) {
  let groups;
  before(async () => (groups = await toolsByProvider(rig.window)));

  it('keeps all that was released, and has recorded all that is new', async () => {
    const surface = await currentSurface(groups, rig.window);
    assert.deepEqual(breaks(readReleased(), surface), []);
    assert.deepEqual(surface, readReleased(), 'Run "npm run docs".');
  });

  it('matches the generated pages', async () => {
    for (const [file, text] of await generatedPages(groups)) {
      assert.equal(
        fs.readFileSync(file, 'utf8'),
        text,
        `${file} is out of date. Run "npm run docs".`,
      );
    }
  });

  it('lists all tools in under 25 KB, with flat schemas', async () => {
    const listed = JSON.stringify(await (await rig.window.connect()).client.listTools());
    assert.ok(Buffer.byteLength(listed) < 25_000, `${Buffer.byteLength(listed)} bytes`);
    assert.doesNotMatch(listed, /"\$ref"/);
  });

  it('names only real tools in its instructions', async () => {
    const agent = await rig.window.connect();
    const named = agent.client
      .getInstructions()
      .match(/\b(?!session_id)[a-z]+(_[a-z]+|[A-Z][a-z]+)+\b/g);
    const names = await agent.toolNames();
    assert.deepEqual(
      named.filter((name) => !names.includes(name)),
      [],
    );
  });

  it('gives each extension an icon and a README, and each setting a description', async () => {
    const folders = await rig.window.run((vscode) =>
      vscode.extensions.all
        .filter(({ id }) => id.startsWith('vscode-mcp.'))
        .map(({ extensionPath }) => extensionPath),
    );
    assert.equal(folders.length, manifests().length);
    for (const folder of folders) {
      const files = fs
        .readdirSync(folder, { recursive: true })
        .map((name) => String(name).toLowerCase());
      assert.ok(files.includes('readme.md') && files.includes('media/icon.png'), folder);
    }
    for (const [key, setting] of manifests().flatMap(settingsOf))
      assert.ok(setting.description ?? setting.markdownDescription, key);
  });
}
