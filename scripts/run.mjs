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
// The SDK's client keeps a listener per request until it is collected, and Node warns of each.
runNode([
  '--disable-warning=MaxListenersExceededWarning',
  '-r',
  './test/rig/register.js',
  ...process.argv.slice(2),
]);
