import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
  missingPackage,
  packageLeadingOut,
} from '../../../providers/ide/src/languages/typescript/installation';
import { scratch, writeFiles } from '../../rig/support';

describe('the node_modules of an agent in a git worktree', () => {
  const manifest = (...names) =>
    JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, '*'])) });
  /** The same files in a main checkout, and in a worktree inside it and one beside it. */
  function checkouts(files) {
    const main = scratch({ ...files, '.git/HEAD': '' });
    const [inside, beside] = [path.join(main, 'trees/one'), scratch()];
    for (const folder of [inside, beside])
      writeFiles(folder, { ...files, '.git': `gitdir: ${main}/.git/worktrees/one\n` });
    const missing = (root, ...packages) =>
      missingPackage(
        root,
        packages.map((it) => path.join(root, it)),
        (folder) => path.join(main, path.relative(root, folder)),
      );
    return { main, inside, beside, missing };
  }
  function link(root, name, target) {
    fs.mkdirSync(path.dirname(path.join(root, 'node_modules', name)), { recursive: true });
    fs.symlinkSync(path.join(root, target), path.join(root, 'node_modules', name), 'junction');
  }

  it("may be the main checkout's, where Node finds those", () => {
    const { main, inside, beside, missing } = checkouts({ 'package.json': manifest('x', 'new') });
    assert.equal(missing(inside, '.'), 'x');
    writeFiles(main, { 'node_modules/x/index.js': '' });
    assert.deepEqual([missing(inside, '.'), missing(beside, '.')], [undefined, 'x']);
    writeFiles(beside, { '.pnp.cjs': '' });
    assert.equal(missing(beside, '.'), undefined);
  });

  it('are needed in each package that has them in the main checkout, and in no other', () => {
    const files = { 'b/package.json': manifest('x'), 'example/package.json': manifest('y') };
    const { main, inside, missing } = checkouts({ ...files, 'bad/package.json': '{' });
    assert.equal(missing(inside, 'b', 'example', 'bad'), undefined);
    writeFiles(main, { 'b/node_modules/x/index.js': '' });
    assert.equal(missing(inside, 'b', 'example', 'bad'), 'x');
  });

  it("must not link to another checkout's sources, through symlinks", () => {
    const { main, inside, beside } = checkouts({ 'a/index.ts': '' });
    writeFiles(main, { 'node_modules/.pnpm/x/index.js': '' });
    link(main, 'x', 'node_modules/.pnpm/x');
    assert.equal(packageLeadingOut(inside, []), undefined);
    link(main, '@shop/a', 'a');
    assert.equal(packageLeadingOut(inside, []), '@shop/a');
    assert.equal(packageLeadingOut(beside, []), undefined);
    link(inside, '@shop/a', 'a');
    assert.equal(packageLeadingOut(inside, []), undefined);
  });
});
