import assert from 'node:assert/strict';
import { HookedAgent } from '../../rig/hooked-agent';
import { slow } from '../../rig/slow';
import { git } from '../ide/project';

const BREAK = "sed -i 's/count: number/count: number, tax: number/' src/price.ts";
const mend = (name) => `sed -i 's/price(2)/price(2, 1)/' src/${name}.ts`;
export const places = (text) => text.split('\n').map((line) => line.replace(/:\d+ error .*/, ''));
export const BROKEN = [
  'VS Code found 2 new problems after this edit:',
  'src/bill.ts:4',
  'src/cart.ts:4',
];

export default function (project) {
  let agent;
  beforeEach(async () => {
    agent = new HookedAgent(project.editor, project.folder);
    await agent.prompt('Add tax');
  });

  it('hears once of what its shell broke, then how many remain, and once more at its stop', async () => {
    assert.deepEqual(places(await agent.tool(`${BREAK}; exit 1`)), BROKEN);
    assert.equal(await agent.tool('echo "// A note." >> src/cart.ts'), '');
    assert.match(
      await agent.tool(mend('cart')),
      /^That mended 1 .* 1 remains, in src\/bill\.ts\.$/,
    );
    assert.deepEqual(places(await agent.stop()).slice(0, 2), [
      'VS Code found 1 new problem that your changes have left:',
      'src/bill.ts:4',
    ]);
    assert.equal(await agent.stop(), '');
    await agent.prompt('Write a note');
    assert.equal(await agent.tool('echo eight >> notes.txt'), '');
    assert.equal(await agent.stop(), '');
  });

  slow(() => {
    it('is not held up once it has mended all, though it committed in between', async () => {
      const commit = async () => git(project.folder, 'commit', '--no-gpg-sign', '-am', 'Tax');
      assert.deepEqual(
        places(
          await agent.tool(
            async () => (
              project.write({
                'src/price.ts': project
                  .read('src/price.ts')
                  .replace('count: number', '$&, tax: number'),
              }),
              commit()
            ),
          ),
        ),
        BROKEN,
      );
      assert.equal(await agent.tool(`${mend('cart')}; ${mend('bill')}`), '');
      assert.equal(await agent.stop(), '');
    });

    it('is not blamed for a checkout of broken code', async () => {
      project.write({ 'src/cart.ts': 'broken;\n' });
      git(project.folder, 'commit', '--no-gpg-sign', '-am', 'Broken');
      git(project.folder, 'checkout', '--detach', 'start');
      assert.equal(await agent.tool('git checkout -q -'), '');
      assert.equal(await agent.stop(), '');
    });

    it('is not blamed for what the person saves while its command runs', async () => {
      const told = await agent.tool(async () => {
        project.write({ 'src/price.ts': project.read('src/price.ts').replace('5', '6') });
        await project.type('src/cart.ts', 'mistake;\n');
        await project.window.command('workbench.action.files.save');
      });
      assert.deepEqual([told, await agent.stop()], ['', '']);
    });

    it("is told that it cannot be known, where another agent's command ran too", async () => {
      const other = new HookedAgent(project.editor, project.folder);
      const told = await agent.tool(() => other.tool(BREAK));
      assert.deepEqual(places(told).slice(0, 3), BROKEN);
      assert.match(told, /\[incomplete: someone else may have changed src\/price\.ts/);
    });

    it('hears of what one of our own tools broke: through its hook, or else in the result', async () => {
      let result;
      const execute = async () => (result = await project.text('execute', { command: BREAK }));
      assert.deepEqual(places(await agent.tool(execute, 'mcp__vscode-mcp__execute')), BROKEN);
      assert.doesNotMatch(result, /VS Code found/);
      git(project.folder, 'checkout', '.');
      assert.deepEqual(places(await execute()).slice(-3), BROKEN);
    });
  });
}
