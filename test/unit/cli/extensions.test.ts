import assert from 'node:assert/strict';
import { STEPS } from '../../../core/src/cli/extensions';
import { listExtensions } from '../../../scripts/lib/extensions';

describe('the order of installing', () => {
  const shipped = listExtensions().filter(({ name }) => name !== 'example');

  it('has every extension that we ship', () =>
    assert.deepEqual(STEPS.flat().sort(), shipped.map(({ name }) => name).sort()));

  it('leaves an editor nothing to look up in a store, on either side of a remote window', () => {
    for (const { name, manifest } of shipped) {
      const step = STEPS.findIndex((names) => names.includes(name));
      const present = shipped
        .filter((other) => STEPS.slice(0, step).flat().includes(other.name))
        .filter((other) => `${other.manifest.extensionKind}` === `${manifest.extensionKind}`)
        .map((other) => `${other.manifest.publisher}.${other.name}`);
      for (const id of [manifest.extensionDependencies ?? [], manifest.extensionPack ?? []].flat())
        assert.ok(present.includes(id), `${name} needs ${id}`);
    }
  });
});
