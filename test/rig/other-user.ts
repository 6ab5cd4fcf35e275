import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export const OTHER_UID = 54_321;

/** Declares tests that start a process as another user, which takes root. */
export function withOtherUser(declare) {
  if (process.platform === 'linux' && process.geteuid() === 0) declare();
}

/** What `action(arg, require)` gives in a process of that user. Both travel as text. */
export async function runAs(uid, action, arg) {
  // The user changes after the start, since Node itself may lie where only root can read.
  const source = `const __name = (each) => each;
    process.setgid(${uid}); process.setuid(${uid});
    (${action})(${JSON.stringify(arg)}, require).then((value) => {
      console.log(JSON.stringify(value)); process.exit();
    });`;
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', source]);
  return JSON.parse(stdout);
}

/** The status and the body that this user gets for `initialize`. */
export function initializeAs(uid, port, host = '127.0.0.1') {
  return runAs(
    uid,
    async ({ port, host }, load) => {
      const headers = {
        Host: '127.0.0.1',
        'Content-Type': 'application/json',
        Accept: 'application/json, text/event-stream',
      };
      const clientInfo = { name: 'oxio', version: '1' };
      const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo };
      const request = load('http').request({ host, port, path: '/mcp', method: 'POST', headers });
      request.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params }));
      const [response] = await load('events').once(request, 'response');
      return { status: response.statusCode, body: await load('stream/consumers').text(response) };
    },
    { port, host },
  );
}
