import { Optional, schemaOf } from '@vscode-mcp/base';
import assert from 'node:assert/strict';

describe('an optional text parameter', () => {
  it('is listed as a string that is neither required nor empty', () => {
    class Input {}
    Optional('non-empty string', 'A file.')(Input.prototype, 'file');
    const { properties, required = [] } = schemaOf(Input);
    assert.deepEqual(properties.file, { type: 'string', minLength: 1, description: 'A file.' });
    assert.deepEqual(required, []);
  });
});
