import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { GuardedServer } from '../../fixtures/external-mcp/guarded-server';
import { fixture, Marker } from '../../fixtures/external-mcp/servers';
import { until, writeFiles } from '../../rig/support';

export function personTests(desk) {
  describe('what a server needs from the person', () => {
    const box = (hasText) => desk.window.page.locator('.quick-input-widget', { hasText });
    async function type(hasText, text) {
      await box(hasText).locator('input[type=text], input[type=password]').fill(text);
      await desk.window.page.keyboard.press('Enter');
    }
    beforeEach(() => desk.window.command('notifications.clearAll'));
    after(() => desk.useServers({}));

    it('is a form, for an agent that takes no questions', async () => {
      await desk.useServers({ shop: fixture() });
      await desk.listed('mcp__shop__ask');
      const properties = {
        count: { type: 'integer', title: 'How many', maximum: 9 },
        size: { type: 'string', enum: ['s', 'l'], enumNames: ['Small', 'Large'] },
        note: { type: 'string' },
      };
      const requestedSchema = { type: 'object', properties, required: ['count', 'size'] };
      const params = { message: 'Your [order](command:workbench.action.quit)?', requestedSchema };
      const answer = desk.agent.text('mcp__shop__ask', { method: 'elicitation/create', params });
      const notice = desk.window.notification('The MCP server "shop" asks');
      await notice.waitFor();
      assert.equal(await notice.locator('.notification-list-item-message a').count(), 0);
      await desk.window.command('workbench.view.extension.vscode-mcp');
      await desk.window.page
        .locator('.sidebar .monaco-list-row', { hasText: 'Asks: Your' })
        .first()
        .waitFor();
      await desk.window.screenshot('server-question');
      await desk.window.answer('The MCP server "shop" asks', 'Answer');
      await type('How many', '10');
      await box('Type at most 9').waitFor();
      await desk.window.screenshot('server-form');
      await type('(1/3)', '2');
      await desk.row('Large').click();
      await type('(3/3)', '');
      assert.deepEqual(JSON.parse(await answer), {
        action: 'accept',
        content: { count: 2, size: 'l' },
      });
    });

    it('is a sign-in, from the view, which outlasts a reload until they sign out', async () => {
      const server = await new GuardedServer().start();
      after(() => server.stop());
      await desk.useServers({ tracker: { url: server.url } });
      await desk.agent.toolNames();
      await desk.window.command('workbench.view.extension.vscode-mcp');
      const row = desk.window.page
        .locator('.sidebar .monaco-list-row', { hasText: 'Needs you to sign in' })
        .first();
      await row.waitFor();
      await desk.window.screenshot('server-sign-in');
      const opened = desk.window.page.context().waitForEvent('page');
      await row.click();
      const page = await opened;
      await page.getByText('go back to the editor').waitFor();
      await page.close();
      await desk.listed('mcp__tracker__link');

      await desk.reload();
      await desk.listed('mcp__tracker__link');
      const agent = await desk.window.connect({ isStateless: true });
      assert.equal(
        (await agent.client.readResource({ uri: 'note://a' })).contents[0].text,
        'guarded note://a',
      );
      assert.deepEqual(server.grants, ['authorization_code']);
      await desk.window.command('vscode-mcp.showServers');
      await desk.row('tracker').click();
      await desk.row('Sign Out').click();
      await desk.listed('mcp__tracker__link', false);
    });

    it("is an input of the editor's own file, right after their consent", async () => {
      const marker = new Marker();
      const keyed = { ...marker.entry(), envFile: '.env' };
      keyed.env.VALUE = '${input:key}';
      const inputs = [{ type: 'promptString', id: 'key', description: 'Your key', password: true }];
      writeFiles(desk.folder, {
        '.env': 'API_TOKEN=hunter2hunter2\nREGION=north\n',
        '.vscode/mcp.json': JSON.stringify({ inputs, servers: { keyed } }),
      });
      await desk.window.command('vscode-mcp.reloadServers');
      await desk.dialog.getByText('REGION=north').waitFor();
      await desk.window.screenshot('server-env-file');
      await desk.answer('Start Servers');
      await box('Your key').locator('input[type=password]').waitFor();
      await desk.window.screenshot('server-input');
      await type('Your key', 'typed-secret');
      assert.equal((await marker.started()).value, 'typed-secret');
      await desk.listed('mcp__keyed__echo');

      const name = await desk.window.run((vscode) => vscode.env.appName);
      const chat = await desk.window.connect({ name });
      assert.ok(!(await chat.toolNames()).includes('mcp__keyed__echo'));
      fs.rmSync(path.join(desk.folder, '.vscode/mcp.json'));
      await until(
        'it to stop',
        async () => !(await desk.agent.toolNames()).includes('mcp__keyed__echo'),
      );
    });
  });
}
