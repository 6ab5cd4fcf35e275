import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Editor } from '../../rig/editor';
import { HookedAgent } from '../../rig/hooked-agent';
import { slow } from '../../rig/slow';
import { scratch, until } from '../../rig/support';
import { commitAll, TSCONFIG } from '../ide/project';

slow(() =>
  describe('a page that goes without telling its server', function () {
    this.timeout(240_000);
    let editor;
    before(async () => {
      editor = await Editor.start({
        extensions: ['execute', 'terminal', 'ide', 'changes', 'debug'],
      });
    });
    after(() => editor?.stop());

    it('leaves no call hanging, and its folder to the window that opens it next', async () => {
      const folder = scratch({
        'tsconfig.json': TSCONFIG,
        'src/price.ts': 'export const price = (count: number) => count * 5;\n',
        'src/cart.ts': "import { price } from './price';\nprice(2);\n",
      });
      commitAll(folder);
      const lost = await editor.open(folder);
      const agent = await editor.doors.bridge({ cwd: folder });
      await lost.losePage();

      const [running, ...ended] = await Promise.all([
        agent.text('execute', { command: 'sleep 12; echo through' }),
        agent.error('run_task', {}),
        agent.error('get_diagnostics', { file: 'src/cart.ts' }),
      ]);
      assert.equal(running, 'through\n[exit code: 0]');
      for (const text of ended) assert.match(text, /not responding/);
      assert.match(
        await agent.error('terminal_run', { command: 'touch never' }),
        /not responding.*Nothing ran/,
      );
      const hooked = new HookedAgent(editor, folder);
      await hooked.prompt();
      assert.match(await hooked.tool('echo >> src/cart.ts'), /^\[incomplete: .*could not check/);

      const fresh = await editor.open(folder);
      assert.equal(
        await agent.text('execute', { command: 'echo $VSMCP_SESSION_ID' }),
        `${fresh.record.sessionId}\n[exit code: 0]`,
      );
      await hooked.prompt();
      assert.match(
        await hooked.tool("sed -i 's/count: number/count: number, tax: number/' src/price.ts"),
        /src\/cart\.ts:2:1 error/,
      );
      assert.equal(fs.existsSync(`${folder}/never`), false);

      await fresh.command('vscode-mcp.setup.focus');
      const row = fresh.page.locator('.monaco-list-row', { hasText: 'not responding, hub' });
      await until('the mark in the side bar', async () => {
        await fresh.command('list.focusLast');
        return row.isVisible();
      });
      await fresh.screenshot('lost-page');
    });
  }),
);
