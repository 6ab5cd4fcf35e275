// Installs what the tests need, packages the extensions and runs the tests. `--full` adds the slow ones.
import {
  installDependencies,
  installTestPrograms,
  packageExtensions,
  runNode,
} from './lib/setup.mjs';

const OLDEST_EDITOR = '4.99.4';

const full = process.argv.includes('--full');
const mochaFlags = process.argv.slice(2).filter((flag) => flag !== '--full');

installDependencies();
installTestPrograms({ full });
packageExtensions();
const mocha = (suites, env) =>
  runNode(
    [
      'node_modules/mocha/bin/mocha.js',
      ...suites.map((suite) => `test/${suite}/**/*.test.ts`),
      ...mochaFlags,
    ],
    env,
  );
mocha(['unit', 'protocol', 'editor', ...(full ? ['full'] : [])], full ? {} : { VSMCP_QUICK: '1' });
if (full) {
  console.log(`Again, on code-server ${OLDEST_EDITOR}:`);
  mocha(['editor'], { VSMCP_CODE_SERVER: OLDEST_EDITOR });
}
