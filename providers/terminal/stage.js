const fs = require('node:fs');
const path = require('node:path');
const keybindings = require('./filter-keys');

const source = path.dirname(require.resolve('node-pty/package.json'));
const isDebugOnly = (file) => /\.(pdb|map|test\.js)$/.test(file);

/** Ships node-pty beside the bundle, since native code cannot be bundled. */
function stageNodePty(staged) {
  const target = path.join(staged, 'node-pty');
  fs.rmSync(target, { recursive: true, force: true });
  for (const name of ['package.json', 'LICENSE', 'lib', 'prebuilds']) {
    fs.cpSync(path.join(source, name), path.join(target, name), {
      recursive: true,
      filter: (file) => !isDebugOnly(file),
    });
  }
  for (const platform of fs.readdirSync(path.join(target, 'prebuilds'))) {
    const helper = path.join(target, 'prebuilds', platform, 'spawn-helper');
    if (fs.existsSync(helper)) fs.chmodSync(helper, 0o755);
  }
}

function stageKeybindings(staged) {
  const file = path.join(staged, 'package.json');
  const manifest = JSON.parse(fs.readFileSync(file, 'utf8'));
  manifest.contributes.keybindings = keybindings;
  fs.writeFileSync(file, JSON.stringify(manifest));
}

module.exports = (staged) => {
  stageNodePty(staged);
  stageKeybindings(staged);
};
