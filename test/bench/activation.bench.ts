import path from 'node:path';
import { promisify } from 'node:util';
import webpack from 'webpack';
import configs from '../../webpack.config';
import { PROVIDERS } from '../reference/product';
import { Editor } from '../rig/editor';
import { root, scratch, until } from '../rig/support';
import { reportRatio } from './measure';

const ROUNDS = 7;

export default async function () {
  const fixture = path.join(root, 'test/fixtures/extensions/bare-extension');
  const [{ output, ...ours }] = configs;
  await promisify(webpack)({
    ...ours,
    name: 'bare-extension',
    entry: { extension: path.join(fixture, 'source.js') },
    output: { ...output, path: path.join(fixture, 'dist') },
    plugins: [],
    dependencies: [],
  });

  const editor = await Editor.start({ extensions: PROVIDERS, fixtures: ['bare-extension'] });
  try {
    const window = await editor.open(scratch());
    const samples = { ours: [], baseline: [] };
    for (let round = 0; round < ROUNDS; round++) {
      await window.reload();
      const marks = await until('the marks', async () => {
        const all = await window.run(() => globalThis.MonacoPerformanceMarks.getMarks());
        return (
          all.some(({ name }) => name.endsWith('didActivateExtension/test.bare-extension')) && all
        );
      });
      samples.ours.push(timeSpent(marks, 'vscode-mcp.'));
      samples.baseline.push(timeSpent(marks, 'test.bare-extension'));
    }
    reportRatio({
      name: 'Activation of the host and six providers, against one extension with a bare SDK server',
      target: 2,
      ...samples,
    });
  } finally {
    await editor.stop();
  }
}

/** By the editor's own marks, the time during which any such extension was loading or activating. */
function timeSpent(marks, idPrefix) {
  let [open, since, total] = [0, 0, 0];
  for (const { name, startTime } of marks) {
    const [, edge, id] = /(will|did)(?:LoadExtensionCode|ActivateExtension)\/(.+)/.exec(name) ?? [];
    if (!id?.startsWith(idPrefix)) continue;
    if (edge === 'will' && open++ === 0) since = startTime;
    if (edge === 'did' && --open === 0) total += startTime - since;
  }
  return total;
}
