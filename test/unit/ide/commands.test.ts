import fc from 'fast-check';
import assert from 'node:assert/strict';
import { refusedCommand } from '../../../providers/ide/src/internals/command-guard';
import { nearNames } from '../../../providers/ide/src/commands/near-names';
import { serialise } from '../../../providers/ide/src/commands/serialise';

const seeded = { seed: 5, numRuns: 200 };

describe("run_command's guard", () => {
  const accept = 'vscode-mcp.acceptDiff';

  it("refuses our commands but two, and the editor's that answer", () => {
    for (const id of [
      accept,
      'vscode-mcp.reloadServers',
      'notification.acceptPrimaryAction',
      'notifications.focusToasts',
      'workbench.action.acceptSelectedQuickOpenItem',
      'quickInput.accept',
    ]) {
      assert.equal(refusedCommand(id, []), id);
    }
    for (const id of ['vscode-mcp.showLogs', 'vscode-mcp.showServers', 'editor.action.rename']) {
      assert.equal(refusedCommand('runCommands', [{ commands: [id] }]), undefined);
    }
  });

  it('sees through runCommands at any depth', () => {
    let args: unknown = { commands: [accept] };
    for (let depth = 0; depth < 20_000; depth++)
      args = { commands: [{ command: 'runCommands', args }] };
    assert.equal(refusedCommand('runCommands', [args]), accept);
  });

  it('sees through command links', () => {
    const query = JSON.stringify({ commands: [accept] });
    for (const link of [
      `command:${accept}`,
      'command:vscode-mcp%2EacceptDiff',
      `command:runCommands?${encodeURIComponent(query)}`,
      { scheme: 'command', path: 'runCommands', query },
      { $uri: `command:${accept}` },
    ]) {
      assert.equal(refusedCommand('vscode.open', [link]), accept);
    }
  });

  it('takes any JSON', () => {
    const link = fc.string().map((text) => `command:x?${text}`);
    fc.assert(
      fc.property(fc.jsonValue(), link, (...args) => refusedCommand('x', args) === undefined),
      seeded,
    );
    assert.equal(
      refusedCommand('x', [{ scheme: 'a', path: 'b', query: { toString: 1 } }]),
      undefined,
    );
  });
});

describe("a command's result", () => {
  it('is plain JSON where it can be', () => {
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 5 }), (value) => {
        assert.deepEqual(serialise(value, 1e6), { json: JSON.stringify(value), isCut: false });
      }),
      seeded,
    );
  });

  it('tells a cycle from a repeat, and survives what JSON cannot hold', () => {
    const twice = { a: 1 };
    const value = {
      pair: [twice, twice],
      big: 1n,
      map: new Map([['k', 'v']]),
      bytes: Buffer.alloc(3),
      get self() {
        return this;
      },
      get broken() {
        throw new Error();
      },
    };
    assert.deepEqual(JSON.parse(serialise(value, 1000).json), {
      pair: [twice, twice],
      big: '1',
      map: [['k', 'v']],
      bytes: '[3 bytes]',
      self: '[circular]',
      broken: '[unreadable]',
    });
  });

  it('is cut by size and by depth', () => {
    assert.deepEqual(serialise('abc', 3), { json: '"abc"', isCut: false });
    assert.deepEqual(serialise('abcd', 3), { json: '"abc[cut]"', isCut: true });
    const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
    assert.equal(serialise(nested(12), 1000).isCut, false);
    assert.equal(serialise(nested(13), 1000).isCut, true);
  });
});

describe('near command ids', () => {
  const ids = ['editor.action.formatDocument', 'workbench.action.files.save', 'git.commit'];
  it('follow a slip or a part, and nothing else', () => {
    assert.equal(nearNames('editor.action.fromatDocument', ids)[0], ids[0]);
    assert.deepEqual(nearNames('save', ids), [ids[1]]);
    assert.deepEqual(nearNames('zzz', ids), []);
  });
});
