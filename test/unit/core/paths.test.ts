import { withSlashes } from '@vscode-mcp/base';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { route } from '../../../core/src/mesh/routing';
import { displayPath, resolvePath } from '../../../core/src/window/files/workspace-paths';
import { foldersOf } from '../../rig/bare-window';
import { scratch, writeFiles } from '../../rig/support';

describe('paths in calls', () => {
  const [a, b] = [
    scratch({ 'same.ts': '', 'only-a.ts': '' }, 'a'),
    scratch({ 'same.ts': '' }, 'b'),
  ];
  const [one, two] = [foldersOf([a]), foldersOf([a, b])];

  it('take every form', () => {
    const odd = path.join(a, 'x #1 50% [é].ts');
    const unescaped = withSlashes(odd).replace(/^\/?/, '/');
    for (const given of [
      odd,
      'x #1 50% [é].ts',
      pathToFileURL(odd).href,
      `file://${unescaped}`,
      `vscode-remote://ssh-remote+box${unescaped}`,
    ]) {
      assert.equal(resolvePath(given, one), odd);
    }
    assert.equal(resolvePath('~/x', one), path.join(os.homedir(), 'x'));
    assert.throws(() => resolvePath('https://site.test/x', one), /not on disk/);
    assert.throws(() => resolvePath('x', []), /no folder/);
  });

  it('list the choices where several folders could be meant', () => {
    assert.equal(resolvePath('only-a.ts', two), path.join(a, 'only-a.ts'));
    assert.equal(resolvePath('b/new.ts', two), path.join(b, 'new.ts'));
    assert.throws(() => resolvePath('same.ts', two), /ambiguous.*a\/same.ts, b\/same.ts/);
    assert.throws(() => resolvePath('new.ts', two), /does not exist.*a\/new.ts, b\/new.ts/);
  });

  it("use the editor's spelling of a symlinked folder", () => {
    const link = path.join(scratch(), 'link');
    fs.symlinkSync(a, link);
    assert.equal(
      resolvePath(path.join(a, 'same.ts'), foldersOf([link])),
      path.join(link, 'same.ts'),
    );
    assert.equal(displayPath(path.join(a, 'same.ts'), foldersOf([link])), 'same.ts');
  });

  it('can be passed back as they were printed', () => {
    const twin = scratch({}, 'a');
    const layouts = [one, two, foldersOf([a, twin, b]), foldersOf([a, path.join(a, 'b')])];
    const segment = fc.constantFrom('a', 'b', '~', 'file:', 'x y', '#', '%20', '日本', '..x');
    fc.assert(
      fc.property(
        fc.constantFrom(...layouts),
        fc.constantFrom(a, b, twin),
        fc.array(segment, { maxLength: 3 }),
        (folders, base, segments) => {
          const name = path.join(...segments, 'f.ts');
          writeFiles(base, { [name]: '' });
          const file = path.join(base, name);
          assert.equal(resolvePath(displayPath(file, folders), folders), file);
        },
      ),
      { seed: 20, numRuns: 300 },
    );
  });

  it("route to the only window from a system's folder, and not from another project", () => {
    const windows = [{ id: 'w', label: 'w', folders: [a], realFolders: [a], isLocal: true }];
    const isReached = (directory) => 'window' in route(windows, { directory });
    const system = [
      'C:\\WINDOWS\\system32',
      'C:\\Program Files\\App',
      '/Applications/A.app',
      '/usr/bin',
    ];
    assert.deepEqual([...system, 'C:\\Windows-app', '/usr/src/app'].filter(isReached), system);
  });

  it('route to a window on Windows from a hub elsewhere', () => {
    const window = (id, folder) => ({
      id,
      label: id,
      folders: [folder],
      realFolders: [folder],
      isLocal: false,
    });
    const windows = [window('win', 'c:\\src\\app'), window('nix', '/src/app')];
    assert.equal(route(windows, { selector: 'C:/SRC/app/x.ts' }).window.id, 'win');
    assert.equal(route(windows, { selector: '/src/app/x.ts' }).window.id, 'nix');
  });
});
