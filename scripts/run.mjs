import {
  installDependencies,
  installTestPrograms,
  packageExtensions,
  runNode,
} from './lib/setup.mjs';

installDependencies();
installTestPrograms();
packageExtensions();
runNode(['-r', './test/rig/register.js', 'test/bench/run.ts', ...process.argv.slice(2)]);
