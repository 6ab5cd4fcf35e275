import { once } from 'node:events';
import http from 'node:http';
import { assertPassed, required, REVISIONS, runSuite } from '../../rig/conformance';

/** We never ask a client for its model or its roots. */
const NOT_APPLICABLE = [
  'tools-call-sampling',
  'input-required-result-basic-sampling',
  'input-required-result-basic-list-roots',
  'input-required-result-multiple-input-requests',
  'input-required-result-capability-check',
];
const EXCUSED = {
  'server-stateless': [
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
  ],
};
const OPTIONAL = {
  '2025-11-25': ['json-schema-2020-12', 'server-session-lifecycle'],
  '2026-07-28': ['json-schema-2020-12', 'http-header-validation'],
};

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
  for (const revision of REVISIONS) {
    describe(revision, () => {
      let checksOf;
      before(async () => {
        const proxy = await startProxy(rig.window.record);
        const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
        checksOf = await runSuite(['server', '--url', url, '--requirements', revision]);
        proxy.close();
        proxy.closeAllConnections();
      });

      for (const scenario of [...required('server', revision), ...OPTIONAL[revision]]) {
        if (NOT_APPLICABLE.includes(scenario)) continue;
        it(`passes ${scenario}`, () => assertPassed(checksOf(scenario), EXCUSED[scenario]));
      }
    });
  }
}
