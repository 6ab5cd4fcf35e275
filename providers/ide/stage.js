// TypeScript's server loads a plugin only as a package in the extension's node_modules.
const fs = require('node:fs');
const path = require('node:path');
const ts = require('typescript');

module.exports = (staged) => {
  const manifestFile = path.join(staged, 'package.json');
  const manifest = JSON.parse(fs.readFileSync(manifestFile, 'utf8'));
  const { version } = manifest;
  const [{ name }] = manifest.contributes.typescriptServerPlugins;
  const source = fs.readFileSync(path.join(__dirname, 'src/internals/tsserver-plugin.ts'), 'utf8');
  const code = ts.transpile(source, { module: 'commonjs', target: 'es2022' });

  const folder = path.join(staged, 'node_modules', name);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ name, version }));
  fs.writeFileSync(path.join(folder, 'index.js'), `${code}module.exports = plugin;\n`);
  const dependencies = { [name]: version };
  fs.writeFileSync(manifestFile, JSON.stringify({ ...manifest, dependencies }, null, 2));
};
