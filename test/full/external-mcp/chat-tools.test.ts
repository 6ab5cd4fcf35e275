import assert from 'node:assert/strict';
import { Desk } from '../../editor/external-mcp/desk';
import { Person } from '../../rig/person';
import { writeFiles } from '../../rig/support';

describe("another extension's chat tool", () => {
  const desk = new Desk();
  const shout = (text) => desk.agent.call('call_tool', { name: 'lm__shout', arguments: { text } });
  before(() =>
    desk.open({ fixtures: ['chat-tools'], settings: { 'chat.disableAIFeatures': false } }),
  );
  after(() => desk.editor?.stop());

  it("is unlisted, and is found without the editor's own", async () => {
    assert.ok(!(await desk.agent.toolNames()).includes('lm__shout'));
    const found = await desk.agent.text('find_tools', { query: 'lm__' });
    assert.deepEqual([...new Set(found.match(/lm__\w+/g))], ['lm__shout']);
  });

  it('gives its result, or its error, while the person types', async () => {
    writeFiles(desk.folder, { 'notes.txt': '' });
    const person = new Person(desk.window);
    await person.sitInFile('notes.txt');
    const { content } = await person.typeThrough(() => shout('hey'));
    assert.deepEqual(
      content.map(({ text }) => text),
      ['HEY', 'in parts'],
    );
    const { isError, text } = await shout('');
    assert.deepEqual([isError, /nothing to shout/.test(text)], [true, true]);
  });

  it('needs approval', async () => {
    await desk.window.configure({ 'vscode-mcp.approvalMode': 'ask' });
    const result = shout('hey');
    await desk.window.answer('lm__shout', 'Deny');
    assert.equal((await result).isError, true);
  });
});
