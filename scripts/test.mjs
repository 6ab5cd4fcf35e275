// Installs what the tests need, packages the extensions and runs the tests. `--full` adds the slow ones.
import {
  installDependencies,
  installTestPrograms,
  packageExtensions,
  runNode,
} from './lib/setup.mjs';

const full = process.argv.includes('--full');
const mochaFlags = process.argv.slice(2).filter((flag) => flag !== '--full');
const suites = ['unit', 'protocol', 'editor', ...(full ? ['full'] : [])];

installDependencies();
installTestPrograms({ full });
packageExtensions();
runNode([
  'node_modules/mocha/bin/mocha.js',
  ...suites.map((suite) => `test/${suite}/**/*.test.ts`),
  ...mochaFlags,
]);
