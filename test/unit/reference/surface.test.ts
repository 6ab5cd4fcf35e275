import assert from 'node:assert/strict';
import { breaks } from '../../reference/surface';

describe('the check on what was released', () => {
  const released = {
    'tool t': true,
    'tool t/a': 'integer',
    'tool t/a maximum': 5,
    'tool t/a required': true,
    'tool t/b': 'integer',
  };
  const brokenBy = (changes) => breaks(released, { ...released, ...changes }).length;

  it('lets the surface grow and loosen', () => {
    assert.equal(
      brokenBy({
        'tool t/c': 'integer',
        'tool t/c minimum': 1,
        'tool u': true,
        'tool u/x required': true,
      }),
      0,
    );
    assert.equal(brokenBy({ 'tool t/a maximum': 9, 'tool t/a required': undefined }), 0);
  });

  it('catches a loss, a change and a new demand', () => {
    const changes = [
      { 'tool t/b': undefined },
      { 'tool t/a': 'string' },
      { 'tool t/a maximum': 4 },
      { 'tool t/b minimum': 1 },
      { 'tool t/c required': true },
    ];
    assert.deepEqual(changes.map(brokenBy), [1, 1, 1, 1, 1]);
  });
});
