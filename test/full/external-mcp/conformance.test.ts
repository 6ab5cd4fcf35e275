import { buildSync } from 'esbuild';
import path from 'node:path';
import { assertPassed, required, REVISIONS, runSuite } from '../../rig/conformance';
import { describeOffline } from '../../rig/namespace';
import { CODE_SERVER_VERSION, codeServer } from '../../../scripts/lib/programs';
import { root, scratch } from '../../rig/support';

const install = () => codeServer(CODE_SERVER_VERSION);

// Its servers listen on every interface.
describeOffline('the official suite, with us as the client', { file: __filename, install }, () => {
  const outfile = path.join(scratch(), 'client.js');
  before(() => {
    buildSync({
      entryPoints: [path.join(root, 'test/fixtures/external-mcp/conformance-client.ts')],
      outfile,
      tsconfig: path.join(root, 'test/tsconfig.json'),
      bundle: true,
      platform: 'node',
      mainFields: ['es2015', 'module', 'main'],
    });
  });

  for (const revision of REVISIONS) {
    // One at a time: all at once would starve those that measure a delay.
    for (const scenario of required('client', revision)) {
      it(`passes ${scenario} in ${revision}`, async () => {
        const checksOf = await runSuite([
          'client',
          ...['--command', `${process.execPath} ${outfile}`],
          ...['--scenario', scenario, '--spec-version', revision],
        ]);
        assertPassed(checksOf(scenario));
      });
    }
  }
});
