// The extensions of this repository, and the folder that an editor loads for each.
const fs = require('node:fs');
const path = require('node:path');

const root = path.resolve(__dirname, '../..');
const ICON = 'media/icon.png';

/** @param {string[]} [names] Which ones, by the name after `vscode-mcp.`; all by default. */
function listExtensions(names = []) {
  const providers = fs.readdirSync(path.join(root, 'providers'));
  const folders = [
    'host-extension',
    'relay-extension',
    ...providers.filter((name) => name !== 'editor-kit').map((name) => `providers/${name}`),
  ];
  const all = folders.map((folder) => {
    const source = path.join(root, folder);
    const manifest = JSON.parse(fs.readFileSync(path.join(source, 'package.json'), 'utf8'));
    const name = manifest.name.replace('@vscode-mcp/', '');
    const staged = path.join(root, 'dist/extensions', name);
    // The example is not part of the product, so it stays out of the npm package.
    const vsix = path.join(
      root,
      'dist',
      name === 'example' ? 'example' : '',
      `vscode-mcp-${name}.vsix`,
    );
    return { name, source, manifest, staged, vsix };
  });
  return all.filter(({ name }) => names.length === 0 || names.includes(name));
}

/**
 * Puts the manifest and the assets beside the bundle. An extension's name can have no scope,
 * while a workspace named `debug` would shadow the npm package of that name.
 */
function stage({ name, source, manifest, staged }) {
  fs.mkdirSync(staged, { recursive: true });
  const { dependencies, devDependencies, private: isPrivate, ...shipped } = manifest;
  const icon = fs.existsSync(path.join(source, ICON)) ? ICON : undefined;
  // For the stores' pages. Only a release has the addresses: see scripts/stamp.mjs.
  const { keywords, repository, homepage, bugs } = require('../../package.json');
  const listing = { keywords, repository, homepage, bugs };
  const text = JSON.stringify({ ...listing, ...shipped, name, icon }, null, 2);
  fs.writeFileSync(path.join(staged, 'package.json'), text);
  fs.writeFileSync(path.join(staged, '.vscodeignore'), '**/*.map\n');
  fs.copyFileSync(path.join(root, 'LICENSE'), path.join(staged, 'LICENSE'));
  for (const asset of ['README.md', 'media']) {
    const from = path.join(source, asset);
    if (fs.existsSync(from)) fs.cpSync(from, path.join(staged, asset), { recursive: true });
  }
  // An extension that ships more, such as native code, says how in its own stage.js.
  const hook = path.join(source, 'stage.js');
  if (fs.existsSync(hook)) require(hook)(staged);
}

module.exports = { listExtensions, root, stage };
