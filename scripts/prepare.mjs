// npm runs this before it packs, also for an install from a git URL.
import { existsSync } from 'node:fs';
import { installDependencies, packageExtensions } from './lib/setup.mjs';

// Our own scripts package right after they install.
if (!process.env.VSMCP_INSTALLING) {
  if (!existsSync('node_modules/webpack')) installDependencies();
  packageExtensions();
}
