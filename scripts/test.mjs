// Installs what the tests need, packages the extensions and runs the tests. `--full` adds the slow ones.
import { NEWEST_EDITOR, OLDEST_EDITOR } from './lib/programs.js';
import {
  installDependencies,
  installTestPrograms,
  packageExtensions,
  runNode,
} from './lib/setup.mjs';

const hasEditor = process.platform === 'linux';
const EVERYDAY = ['unit', 'protocol', ...(hasEditor ? ['editor'] : [])];
/** Of test/full, what leans on parts of the editor that differ between its versions. */
const BY_VERSION = ['notebook', 'run', 'relay', 'external-mcp'].map((name) => `full/${name}`);

const full = process.argv.includes('--full');
const mochaFlags = process.argv.slice(2).filter((flag) => flag !== '--full');

function mocha(suites, env) {
  const files = suites.map((suite) => `test/${suite}/**/*.test.ts`);
  runNode(['node_modules/mocha/bin/mocha.js', ...files, ...mochaFlags], env);
}

if (!hasEditor) {
  console.log('The editor tests and the slow ones need Linux: use WSL or a container for those.');
  if (full) process.exit(1);
}
installDependencies();
if (hasEditor) installTestPrograms({ full });
packageExtensions();
if (full) {
  console.log(`On code-server ${NEWEST_EDITOR}:`);
  mocha([...EVERYDAY, 'full'], { VSMCP_CODE_SERVER: NEWEST_EDITOR });
  console.log(`On code-server ${OLDEST_EDITOR}:`);
  mocha(['editor', ...BY_VERSION], { VSMCP_CODE_SERVER: OLDEST_EDITOR });
} else {
  mocha(EVERYDAY, { VSMCP_QUICK: '1' });
}
