import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Roots } from '../../../providers/external-mcp/src/upstream/roots';
import { scratch } from '../../rig/support';

describe("a server's roots", () => {
  const files = { 'docs/a': '', 'my notes/a': '', 'server/main.js': '' };
  const [cwd, outside] = [scratch(files), scratch()];
  const rootsOf = ([command, ...args], folder = cwd) =>
    new Roots({ command, args, cwd: folder }, () => [{ name: 'project', path: folder }]);
  const listed = (roots, folder = cwd) =>
    roots.list().map((root) => path.relative(folder, root.path) || '.');

  const cases = {
    'are the workspace where no folder is named': [
      [['npx', '-y', '@scope/name', 'stdio', '--url=http://127.0.0.1:1/mcp'], ['.']],
      [['cmd', '/c', 'npx', 'name', '--log', './new.log', 'server/main.js', ''], ['.']],
      [['uv', '--directory', outside, 'run', 'main.py'], ['.']],
      [['node', 'server'], ['.']],
    ],
    'are the folders that are named': [
      [['npx', '-y', 'name', '.'], ['.']],
      [
        ['npx', '-y', 'name', 'docs', path.join(cwd, 'my notes')],
        ['docs', 'my notes'],
      ],
      [['x', '--root=my notes'], ['my notes']],
      [
        ['x', '--allow', 'docs,server'],
        ['docs', 'server'],
      ],
      [['x', pathToFileURL(path.join(cwd, 'docs')).href], ['docs']],
      [['x', './later'], ['later']],
      [['sh', '-c', 'exec x "docs"'], ['docs']],
      [['uvx', 'name', '--directory', 'docs'], ['docs']],
      [['python', '-mname', 'docs'], ['docs']],
      [['go', 'run', '.', 'docs'], ['docs']],
    ],
    'are none where that could be wider than the workspace, or than what is meant': [
      [['x', 'docs', outside], []],
      [['x', '..'], []],
      [['x', '--home=~'], []],
      [['x', '--project', '.', 'docs'], []],
      [['docker', 'run', '-v', './docs:/in/container', 'image', '/in/container'], []],
    ],
  };
  for (const [title, rows] of Object.entries(cases)) {
    it(title, () => {
      for (const [line, roots] of rows)
        assert.deepEqual(listed(rootsOf(line)), roots, line.join(' '));
    });
  }

  it('do not widen when a folder is removed, or through a link', () => {
    const folder = scratch(files);
    const roots = rootsOf(['x', 'docs'], folder);
    fs.rmSync(path.join(folder, 'docs'), { recursive: true });
    assert.deepEqual(listed(roots, folder), ['docs']);
    fs.symlinkSync(outside, path.join(folder, 'link'), 'junction');
    assert.deepEqual(rootsOf(['x', 'link'], folder).list(), []);
  });
});
