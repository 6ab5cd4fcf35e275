import assert from 'node:assert/strict';
import { LastLines } from '../../../providers/external-mcp/src/upstream/last-lines';

describe("a server's last lines", () => {
  function read(...chunks) {
    const lines = new LastLines();
    for (const chunk of chunks) lines.write(chunk);
    return lines.read((text) => text.replaceAll('hunter2', '[hidden]'));
  }

  it("keep an error's message, and not the frames around it", () => {
    const crash = '  ^\n\n\x1b[31mError: no db\x1b[0m\n    at a (x.js:1)\n}\n\nNode.js v22.1.0\n';
    assert.deepEqual(read(crash), ['Error: no db']);
  });

  it('hide a secret that came in two parts, and stay short after a flood', () => {
    assert.deepEqual(read('x'.repeat(1e6), '\nbad key hun', 'ter2'), ['bad key [hidden]']);
    assert.deepEqual(read('a\nb\nc\nd\ne\n'), ['b', 'c', 'd', 'e']);
  });
});
