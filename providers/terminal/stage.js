// Ships node-pty beside the bundle, since native code cannot be bundled.
const fs = require('node:fs');
const path = require('node:path');

const source = path.dirname(require.resolve('node-pty/package.json'));
const isDebugOnly = (file) => /\.(pdb|map|test\.js)$/.test(file);

module.exports = function stageNodePty(staged) {
  const target = path.join(staged, 'node-pty');
  const copy = (from, to = from) =>
    fs.cpSync(path.join(source, from), path.join(target, to), {
      recursive: true,
      filter: (file) => !isDebugOnly(file),
    });
  fs.rmSync(target, { recursive: true, force: true });
  for (const name of ['package.json', 'LICENSE', 'lib', 'prebuilds']) copy(name);

  // The package has no Linux binary, so npm built one. Among the prebuilds, only its platform tries it.
  if (process.platform === 'linux') {
    copy('build/Release/pty.node', `prebuilds/linux-${process.arch}/pty.node`);
  }
  for (const platform of fs.readdirSync(path.join(target, 'prebuilds'))) {
    const helper = path.join(target, 'prebuilds', platform, 'spawn-helper');
    if (fs.existsSync(helper)) fs.chmodSync(helper, 0o755);
  }
};
