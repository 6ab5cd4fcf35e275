import assert from 'node:assert/strict';
import { requestIdIn } from '../../../core/src/protocol/endpoint/stdio';
import { rankTools } from '../../../core/src/window/tools/tool-search';

describe("the bridge's input", () => {
  it("gives a refused line's own id, never a nested one", () => {
    assert.equal(requestIdIn(['{"id": 7,"params":{"id":1,', '"id":2}}\n']), 7);
    assert.equal(requestIdIn(['{"params":{"id":1,', '},"jsonrpc":"2.0","id":"x"}\n']), 'x');
    assert.equal(requestIdIn(['{"params":{"id":1,', '"id":2}}\n']), undefined);
  });
});

describe('tool search', () => {
  const tools = [
    { name: 'mcp__hub__list_issues', description: 'Lists what you could create.' },
    { name: 'mcp__hub__createIssue', description: 'Opens a ticket.' },
    { name: 'mcp__disk__read', description: 'Reads a file, such as an issue.' },
  ];
  const found = (query) => rankTools(tools, query).map((each) => tools.indexOf(each));

  it('ranks names above descriptions, and finds stems', () => {
    assert.deepEqual(found('create issue'), [1, 0, 2]);
    assert.deepEqual(found('tickets'), [1]);
    assert.equal(found('mcp__hub__list_issues')[0], 0);
    assert.deepEqual(found('weather'), []);
  });
});
