import assert from 'node:assert/strict';
import { slow } from '../../rig/slow';
import { Project, startEditor, TSCONFIG } from './project';
import { svelte, vue } from './servers/extensions';

const SERVERS = { svelte, vue };
const MARKUP = {
  svelte: (name) => `<p>{${name}(1)}</p>`,
  vue: (name) => `<template>{{ ${name}(1) }}</template>`,
};

slow(() => {
  for (const [kind, server] of Object.entries(SERVERS)) {
    describe(`edits that reach a component, with the ${kind} server`, () => {
      const project = new Project();
      const file = `src/Cart.${kind}`;
      const component = (name, from) =>
        `<script ${kind === 'vue' ? 'setup ' : ''}lang="ts">\nimport { ${name} } from '${from}';\n</script>\n${MARKUP[kind](name)}\n`;
      let editor;
      before(async function () {
        this.timeout(400_000);
        editor = await startEditor({ fixtures: [server()] });
        await project.open(editor, {
          'tsconfig.json': TSCONFIG,
          'src/price.ts': 'export const price = (count: number) => count * 3;\n',
          'src/index.ts': "export { price } from './price';\n",
          [file]: component('price', './index'),
        });
      });
      after(() => editor?.stop());

      it('updates it for a move', async () => {
        const moved = await project.text('move_file', { from: 'src/index.ts', to: 'src/all.ts' });
        assert.doesNotMatch(moved, /incomplete/);
        assert.equal(project.read(file), component('price', './all'));
      });

      it('renames in it, or refuses', async () => {
        const before = project.read(file);
        const rename = { file: 'src/price.ts', symbol: 'price', new_name: 'cost' };
        const { text, isError } = await project.agent.call('rename_symbol', rename);
        if (isError) assert.match(text, new RegExp(`breaks ${file}`));
        assert.equal(project.read(file), isError ? before : before.replaceAll('price', 'cost'));
        assert.match(project.read(rename.file), isError ? /price/ : /cost/);
      });
    });
  }
});
