import assert from 'node:assert/strict';
import { Owner } from '../../editor/person/owner';
import { useDesk, WITH_A_PAUSE } from '../../editor/run/desk';
import { shell } from '../../editor/run/project';
import { writeFiles } from '../../rig/support';

describe('a task whose input comes from a command', () => {
  const bench = useDesk();

  it('gets its value, and stays behind the terminal that the person types in', async () => {
    const tasks = [shell('ship', 'echo to ${input:where}')];
    const inputs = [{ id: 'where', type: 'command', command: 'test.where', args: 'stag' }];
    const file = JSON.stringify({ version: '2.0.0', tasks, inputs });
    writeFiles(bench.folder, { '.vscode/tasks.json': file });
    await bench.window.run((vscode) => {
      vscode.commands.registerCommand('test.where', (start) => `${start}ing`);
    });
    const person = new Owner(bench.window);
    await person.sitInTerminal();
    const ship = () => bench.agent.text('run_task', { name: 'ship' });
    assert.match(await person.typeThrough(ship, WITH_A_PAUSE), /^to staging$/m);
  });
});
