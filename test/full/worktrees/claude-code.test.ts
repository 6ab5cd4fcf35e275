import assert from 'node:assert/strict';
import path from 'node:path';
import { commitAll } from '../../editor/ide/project';
import { AGENTS, playTurn } from '../clients/agents';
import { connectedClients } from '../clients/connected-clients';
import { read } from './repository';
import { SAMPLES } from './samples';

describe('the real Claude Code, entering a worktree in mid-session', function () {
  this.timeout(180_000);
  const { files } = SAMPLES.typescript;
  const clients = connectedClients({ files });

  it('renames there, and is told of what it breaks there', async () => {
    const { folder } = clients.window;
    commitAll(folder);
    const { ours, shell } = AGENTS.claude;
    const { sent, output } = await playTurn(clients, 'claude', [
      { name: 'ToolSearch', input: { query: 'select:EnterWorktree' } },
      { name: 'EnterWorktree', input: { name: 'fix' } },
      ...ours('rename_symbol', { file: 'src/lib.ts', symbol: 'first', new_name: 'second' }),
      ...shell("sed -i 's/second()/second(a: 1)/' src/lib.ts"),
    ]);
    const trail = `${output}\n${sent.at(-1).slice(-5000)}`;
    const worktree = path.join(folder, '.claude/worktrees/fix');
    assert.match(read(worktree, 'src/use.ts'), /second\(\)/, trail);
    assert.match(sent.at(-1), /after this edit:\\nsrc\/use\.ts:2:1 error Expected 1/, trail);
    for (const [file, text] of Object.entries(files)) assert.equal(read(folder, file), text);
  });
});
