import assert from 'node:assert/strict';
import path from 'node:path';
import { GuardedServer } from '../../fixtures/external-mcp/guarded-server';
import { reference } from '../../fixtures/external-mcp/servers';
import { scratch, until, writeFiles } from '../../rig/support';

export function signInTests(desk) {
  describe("what is an entry's own", () => {
    let server;
    beforeEach(async () => {
      server = await new GuardedServer().start();
      await desk.window.command('notifications.clearAll');
    });
    afterEach(async () => {
      await desk.useServers({});
      server.stop();
    });

    async function use(...names) {
      await desk.useServers(Object.fromEntries(names.map((name) => [name, { url: server.url }])));
      await desk.agent.toolNames();
    }
    const clickSignIn = (name) => desk.window.answer(`"${name}" needs you to sign in`, 'Sign In');
    async function signIn(name) {
      const opened = desk.window.page.context().waitForEvent('page');
      await clickSignIn(name);
      const page = await opened;
      await page.getByText('go back to the editor').waitFor();
      await page.close();
    }
    async function accountOf(name, agent = desk.agent) {
      const tool = `mcp__${name}__cancels`;
      await until(tool, async () => (await agent.toolNames()).includes(tool));
      assert.equal(await agent.text(tool), '0');
      return server.caller;
    }

    it('is its sign-in, beside another entry with that URL', async () => {
      await use('work', 'home');
      await signIn('work');
      assert.equal(await accountOf('work'), 1);
      await signIn('home');
      assert.deepEqual([await accountOf('home'), await accountOf('work')], [2, 1]);
    });

    it('is a sign-in that two windows renew once', async () => {
      await use('shared');
      await signIn('shared');
      await accountOf('shared');
      const second = await desk.editor.open(scratch());
      const agents = [desk.agent, await second.connect()];
      await accountOf('shared', agents[1]);
      for (let round = 1; round <= 5; round++) {
        server.accessTokens.clear();
        await Promise.all(agents.map((agent) => accountOf('shared', agent)));
        assert.deepEqual([server.grants.length, server.reuses], [1 + round, 0]);
      }
      await second.close();
    });

    it('is an issuer, which must have PKCE and answer for itself', async () => {
      server.metadata = { code_challenge_methods_supported: undefined };
      await use('old');
      await clickSignIn('old');
      await desk.window.notification('does not advertise PKCE').waitFor();
      server.metadata = {};
      server.redirect = { code: '', error: 'call_this_number', iss: 'http://127.0.0.1:1' };
      await use('mixed');
      await signIn('mixed');
      await desk.window.notification('as its issuer').waitFor();
      await desk.window.screenshot('server-issuer-refused');
      assert.equal(await desk.window.notification('call_this_number').count(), 0);
    });

    it('is the folders in its arguments', async () => {
      writeFiles(desk.folder, { 'public/a.txt': 'open', 'b.txt': 'closed' });
      const outside = scratch();
      await desk.useServers({
        part: reference('filesystem', 'public'),
        far: reference('filesystem', outside),
      });
      const folders = { part: path.join(desk.folder, 'public'), far: outside };
      for (const [name, folder] of Object.entries(folders)) {
        await desk.listed(`mcp__${name}__read_text_file`);
        const read = { path: path.join(desk.folder, 'b.txt') };
        assert.equal((await desk.agent.call(`mcp__${name}__read_text_file`, read)).isError, true);
        assert.equal(
          await desk.agent.text(`mcp__${name}__list_allowed_directories`),
          `Allowed directories:\n${folder}`,
        );
      }
    });
  });
}
