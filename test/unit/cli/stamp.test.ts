import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../../package.json';
import { listExtensions } from '../../../scripts/lib/extensions';
import { root, scratch } from '../../rig/support';

describe('stamping a release', () => {
  function stamp(tag) {
    const files = [
      ...['package.json', 'LICENSE', 'plugin/server.json'],
      ...['scripts/stamp.mjs', 'scripts/lib/extensions.js'],
      ...listExtensions().map(({ source }) => path.relative(root, `${source}/package.json`)),
    ];
    const copy = scratch(
      Object.fromEntries(files.map((file) => [file, fs.readFileSync(path.join(root, file))])),
    );
    const env = {
      GITHUB_SERVER_URL: 'https://git.example',
      GITHUB_REPOSITORY: 'ann/tools',
      GITHUB_REF_NAME: tag,
    };
    const script = path.join(copy, 'scripts/stamp.mjs');
    return { copy, ...spawnSync(process.execPath, [script], { env, encoding: 'utf8' }) };
  }

  it("gives the package, the registry's entry and the extensions the workflow's address", () => {
    const { copy, status, stderr } = stamp(`v${version}`);
    assert.equal(status, 0, stderr);
    const load = (file) => require(path.join(copy, file));
    const { listExtensions: list, stage } = load('scripts/lib/extensions.js');
    stage(list(['pack'])[0]);
    assert.equal(load('package.json').mcpName, 'io.github.ann/tools');
    assert.equal(load('dist/server.json').name, 'io.github.ann/tools');
    for (const file of ['package.json', 'dist/extensions/pack/package.json'])
      assert.equal(load(file).repository.url, 'git+https://git.example/ann/tools.git');
  });

  it('refuses a tag that is not the version', () => {
    const { status, stderr } = stamp('v99.0.0');
    assert.match(stderr, /The tag is v99.0.0, but vscode-mcp is/);
    assert.equal(status, 2);
  });
});
