// Installs and packages everything, then runs a TypeScript program of the test folder.
import {
  installDependencies,
  installTestPrograms,
  packageExtensions,
  runNode,
} from './lib/setup.mjs';

installDependencies();
installTestPrograms();
packageExtensions();
runNode(['-r', './test/rig/register.js', ...process.argv.slice(2)]);
