import assert from 'node:assert/strict';
import { tool } from '../../rig/bare-window';
import { initializeAs, OTHER_UID, runAs, withOtherUser } from '../../rig/other-user';
import { siteForEachTest } from '../../rig/site';

describe('an endpoint with no token', () => {
  const site = siteForEachTest();
  async function open() {
    const window = await site().window();
    const { port } = await window.registration.openEndpoint({
      tools: [tool('look', () => 'seen')],
      auth: 'none',
      webSocket: { tokenHeader: 'X-Token' },
    });
    return { window, port };
  }

  it('serves its own user, on many connections at once', async () => {
    const { window, port } = await open();
    const look = async () => (await window.connect({ port, token: undefined })).text('look');
    assert.deepEqual(await Promise.all(Array.from({ length: 20 }, look)), Array(20).fill('seen'));
  });

  withOtherUser(() => {
    it('refuses another user, through an IPv4 or an IPv6 socket', async () => {
      const { port } = await open();
      for (const host of ['127.0.0.1', '::ffff:127.0.0.1']) {
        assert.equal((await initializeAs(0, port, host)).status, 200);
        const { status, body } = await initializeAs(OTHER_UID, port, host);
        assert.equal(status, 403);
        assert.match(body, /only the user who runs the editor/);
      }
    });

    it("refuses another user a WebSocket, and the stream of someone's session", async () => {
      const { window, port } = await open();
      const { sessionId } = (await window.connect({ port, token: undefined })).transport;
      const statusOf = ({ port, headers }, load) =>
        new Promise((resolve) => {
          const answer = ({ statusCode }) => resolve(statusCode);
          const options = { host: '127.0.0.1', port, path: '/mcp', headers };
          load('http').get(options, answer).on('upgrade', answer);
        });
      const upgrade = {
        Connection: 'Upgrade',
        Upgrade: 'websocket',
        'Sec-WebSocket-Version': '13',
        'Sec-WebSocket-Key': Buffer.alloc(16).toString('base64'),
      };
      const stream = { Accept: 'text/event-stream', 'Mcp-Session-Id': sessionId };
      assert.equal(await runAs(0, statusOf, { port, headers: upgrade }), 101);
      for (const headers of [upgrade, stream])
        assert.equal(await runAs(OTHER_UID, statusOf, { port, headers }), 403);
    });
  });
});
