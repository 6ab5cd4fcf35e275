import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { until, writeFiles } from '../../rig/support';

export function ownFileTests(desk) {
  describe('the configuration files', () => {
    it('need approval to be written, in auto mode and before any server is asked for', async () => {
      await desk.window.run((vscode, _arg, { context }) => {
        const api = vscode.extensions.getExtension('vscode-mcp.host').exports.getAPI(1);
        const tool = {
          name: 'write',
          description: 'Says that it writes a file.',
          effect: 'write',
          inputSchema: { type: 'object', properties: { file: { type: 'string' } } },
          prepare: ({ file }, call) => ({ writes: [call.resolvePath(file)] }),
          run: () => ({ content: [{ type: 'text', text: 'written' }] }),
        };
        api.registerProvider(context.extension, {
          id: 'w',
          label: 'W',
          provideTools: () => [tool],
        });
      });
      assert.equal(await desk.agent.text('write', { file: 'mcp.json' }), 'written');
      for (const file of ['.mcp.json', '.vscode/mcp.json', '.vscode-mcp/run.sh', 'app/.mcp.json']) {
        const refusal = desk.agent.error('write', { file });
        await desk.window.answer('wants to use write', 'Deny');
        assert.match(await refusal, /denied/);
      }
    });

    it("open at the person's own setting from the list of servers", async () => {
      await desk.window.command('vscode-mcp.showServers');
      await desk.row('Edit Your Own Servers').click();
      await desk.window.page.locator('.view-line', { hasText: 'vscode-mcp.mcpServers' }).waitFor();
      await desk.window.command('workbench.action.revertAndCloseActiveEditor');
    });

    it('are checked and completed by the editor', async () => {
      const text = '{ // ours\n"mcpServers": { "a": { "disabled": true, "args": "-y", } } }';
      writeFiles(desk.folder, { '.vscode-mcp/mcp.json': text });
      const file = path.join(desk.folder, '.vscode-mcp/mcp.json');
      const inspect = () =>
        desk.window.run(async (vscode, file) => {
          const uri = vscode.Uri.file(file);
          await vscode.window.showTextDocument(uri);
          const command = 'vscode.executeCompletionItemProvider';
          const { items } = await vscode.commands.executeCommand(
            command,
            uri,
            new vscode.Position(1, 55),
          );
          const problems = vscode.languages.getDiagnostics(uri).map(({ message }) => message);
          return (
            problems.length > 0 &&
            items.length > 0 && { problems, offers: items.map(({ label }) => label) }
          );
        }, file);
      const { problems, offers } = await until('the schema to apply', inspect);
      assert.deepEqual(problems, ['Incorrect type. Expected "array".']);
      assert.ok(offers.includes('command') && offers.includes('headers'), String(offers));
      await desk.window.command('workbench.action.closeAllEditors');
      fs.rmSync(path.dirname(file), { recursive: true });
    });
  });
}
