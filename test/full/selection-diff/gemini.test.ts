import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { npmPackage } from '../../../scripts/lib/programs';
import { Desk, PROPOSAL } from '../../editor/selection-diff/desk';
import { root, scratch, until } from '../../rig/support';

describe("Gemini CLI's own IdeClient", () => {
  const desk = new Desk();
  let gemini, disk;

  async function reply(id) {
    for await (const [message] of on(gemini, 'message', { close: ['exit'] })) {
      if (message.id === id) return message.value;
    }
    throw new Error('The client has ended.');
  }

  function ask(method, ...args) {
    const id = randomUUID();
    gemini.send({ id, method, args });
    return reply(id);
  }

  async function openDiff() {
    const answer = ask('openDiff', desk.path('src/greet.ts'), PROPOSAL);
    await desk.clickProposal();
    return { answer };
  }

  before(async function () {
    this.timeout(600_000);
    const { folder } = npmPackage('@google/gemini-cli-core', '0.61.0');
    await desk.start({ settings: { 'vscode-mcp.companions': ['gemini'] } });
    await desk.select('data.json');
    await desk.select('lines.txt', [1, 0, 1, 3]);
    disk = desk.disk();
    await until('the discovery file', () =>
      fs
        .readdirSync(desk.editor.tmp, { recursive: true })
        .some((name) => /gemini.*json$/.test(String(name))),
    );
    const settings = { telemetry: { enabled: false }, privacy: { usageStatisticsEnabled: false } };
    gemini = fork(path.join(root, 'test/fixtures/gemini-ide-client.mjs'), [folder], {
      cwd: desk.path('src'),
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      env: {
        PATH: process.env.PATH,
        HOME: scratch({ '.gemini/settings.json': JSON.stringify(settings) }),
        TMPDIR: desk.editor.tmp,
        GEMINI_TELEMETRY_ENABLED: 'false',
        // Without it, a client inside a container dials the container's host and not loopback.
        REMOTE_CONTAINERS: 'true',
      },
    });
    await reply('ready');
    await ask('connect');
  });
  afterEach(() => assert.deepEqual(desk.disk(), disk));
  after(async () => {
    gemini?.kill();
    await desk.editor?.stop();
  });

  it('connects by the discovery file, and gets the context', async () => {
    assert.equal((await ask('getConnectionStatus')).status, 'connected');
    assert.equal(await ask('isDiffingEnabled'), true);
    const { openFiles } = (await until('the context', () => ask('context'))).workspaceState;
    assert.deepEqual(
      openFiles.map(({ timestamp, ...file }) => file),
      [
        {
          path: desk.path('lines.txt'),
          isActive: true,
          cursor: { line: 2, character: 4 },
          selectedText: 'two',
        },
        { path: desk.path('data.json'), isActive: false },
      ],
    );
  });

  it('is told of the ten files that were used last', async () => {
    const others = scratch(Object.fromEntries([...'abcdefghi'].map((name) => [name, name])));
    const told = async (name) => {
      await desk.select(path.relative(desk.folder, path.join(others, name)));
      const openFiles = async () => (await ask('context')).workspaceState.openFiles;
      await until(name, async () => (await openFiles())[0].path.endsWith(`/${name}`));
      return (await openFiles()).map((file) => path.basename(file.path));
    };
    for (const name of 'abcdefg') await told(name);
    assert.deepEqual(await told('h'), [...'hgfedcba', 'lines.txt', 'data.json']);
    assert.deepEqual(await told('i'), [...'ihgfedcba', 'lines.txt']);
  });

  it("gets an accepted diff, with the person's edit", async () => {
    const { answer } = await openDiff();
    await desk.press('Control+End', ';', 'Control+Enter');
    assert.deepEqual(await answer, { status: 'accepted', content: `${PROPOSAL};` });
  });

  it('gets a rejected diff', async () => {
    const { answer } = await openDiff();
    await desk.press('Escape');
    assert.deepEqual(await answer, { status: 'rejected' });
  });

  it('gets the edit when the person answers in the terminal', async () => {
    const { answer } = await openDiff();
    await desk.press('Control+End', ';');
    await desk.window.command('noop');
    await ask('resolveDiffFromCli', desk.path('src/greet.ts'), 'accepted');
    assert.deepEqual(await answer, { status: 'accepted', content: `${PROPOSAL};` });
    assert.deepEqual(await desk.diffTabs(), []);
  });

  it('leaves no diff behind when it is killed', async () => {
    const { answer } = await openDiff();
    gemini.kill('SIGKILL');
    await assert.rejects(answer, /has ended/);
    await desk.noDiffs();
  });
});
