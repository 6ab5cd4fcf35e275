// Builds every bundle and writes the .vsix files. `npm run package -- host ide` does only those.
import { createVSIX } from '@vscode/vsce';
import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import webpack from 'webpack';
import configs from '../webpack.config.js';
import { listExtensions, stage } from './lib/extensions.js';

const names = process.argv.slice(2);
const known = new Set([...configs, ...listExtensions()].map(({ name }) => name));
const unknown = names.filter((name) => !known.has(name));
if (unknown.length > 0) {
  console.error(`Nothing is named ${unknown.join(', ')}. Choose from: ${[...known].join(', ')}.`);
  process.exit(2);
}

if (names.includes('host')) names.push('cli');
const chosen = configs.filter(({ name }) => names.length === 0 || names.includes(name));
if (chosen.length > 0) {
  const compiler = webpack(chosen);
  const stats = await promisify(compiler.run.bind(compiler))();
  await promisify(compiler.close.bind(compiler))();
  if (stats.hasErrors() || stats.hasWarnings()) {
    console.error(stats.toString('errors-warnings'));
    process.exit(1);
  }
}

// vsce prints each package's whole file tree through console.log.
const print = console.log;
console.log = () => {};
for (const extension of listExtensions(names)) {
  if (!extension.manifest.main) stage(extension);
  mkdirSync(path.dirname(extension.vsix), { recursive: true });
  await createVSIX({
    cwd: extension.staged,
    packagePath: extension.vsix,
    dependencies: existsSync(path.join(extension.staged, 'node_modules')),
    useYarn: false,
    allowMissingRepository: true,
  });
  print(`Packaged ${path.relative(process.cwd(), extension.vsix)}`);
}
