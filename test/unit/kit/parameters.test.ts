import assert from 'node:assert/strict';
import { schemaOf } from '../../../core/kit/src';

describe('an optional text parameter', () => {
  it('is listed as a string that is neither required nor empty', () => {
    class Input {}
    Optional('A file.')(Input.prototype, 'file');
    const { properties, required = [] } = schemaOf(Input);
    assert.deepEqual(properties.file, { type: 'string', minLength: 1, description: 'A file.' });
    assert.deepEqual(required, []);
  });
});
