// npm runs this before it packs, also for an install from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { installDependencies, packageExtensions } from './lib/setup.mjs';

// Our own scripts package right after they install.
if (!process.env.VSMCP_INSTALLING) {
  if (!existsSync('node_modules/webpack')) installDependencies();
  packageExtensions();
  // It needs TypeScript, which may only just have been installed.
  (await import('./lib/kit.mjs')).buildKit();
  undoGlobalLink();
}

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone. Under `--global` that links
 * the clone in as the package, and npm would unpack through the link and then delete the clone.
 */
function undoGlobalLink() {
  const { _PACOTE_NO_PREPARE_: isGitClone, npm_config_global_prefix: prefix } = process.env;
  if (!isGitClone || !prefix) return;
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const installed = path.join(prefix, modules, process.env.npm_package_name);
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
