import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { CODE_SERVER_VERSION, codeServer } from '../../../scripts/lib/programs';
import { root, scratch } from '../../rig/support';

const SCENARIOS = [
  'server-initialize',
  'ping',
  'logging-set-level',
  'tools-list',
  'tools-call-simple-text',
  'tools-call-image',
  'tools-call-audio',
  'tools-call-embedded-resource',
  'tools-call-mixed-content',
  'tools-call-with-logging',
  'tools-call-error',
  'tools-call-with-progress',
  'json-schema-2020-12',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];

/** The suite sends no token. It also expects its own Origin to pass, while we refuse every one. */
async function startProxy({ port, token }) {
  const proxy = http.createServer((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${token}` };
    if (headers.origin === `http://127.0.0.1:${proxy.address().port}`) delete headers.origin;
    const upstream = http.request({
      host: '127.0.0.1',
      port,
      path: request.url,
      method: request.method,
      headers,
    });
    upstream.on('response', (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    upstream.on('error', () => response.destroy());
    response.on('close', () => upstream.destroy());
    request.pipe(upstream);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}

export default function (rig) {
  const results = scratch();

  before(async () => {
    const proxy = await startProxy(rig.window.record);
    const suite = path.join(root, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
    const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
    // It needs the editor's newer Node, and exits 1 for the scenarios that do not apply.
    await new Promise((resolve) =>
      execFile(
        codeServer(CODE_SERVER_VERSION).node,
        [suite, 'server', '--url', url, '--suite', 'all', '-o', results],
        resolve,
      ),
    );
    proxy.close();
    proxy.closeAllConnections();
  });

  for (const scenario of SCENARIOS) {
    it(`passes ${scenario}`, () => {
      const folder = fs
        .readdirSync(results)
        .find((name) => new RegExp(`^server-${scenario}-\\d{4}-`).test(name));
      const checks = JSON.parse(fs.readFileSync(path.join(results, folder, 'checks.json'), 'utf8'));
      assert.deepEqual(
        checks.filter(({ status }) => status !== 'SUCCESS' && status !== 'INFO'),
        [],
      );
      assert.ok(checks.some(({ status }) => status === 'SUCCESS'));
    });
  }
}
