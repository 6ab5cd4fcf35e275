import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { configFile, fixture, Marker } from '../../fixtures/external-mcp/servers';
import { slow } from '../../rig/slow';
import { isAlive, scratch, until, writeFiles } from '../../rig/support';
import { closeAfterEach, Harness } from './harness';

describe("a repository's servers", () => {
  closeAfterEach();
  const inFile = (servers) => ({ '.mcp.json': configFile(servers) });
  const granted = (files, options = {}) =>
    new Harness({}, { files, answer: 'granted', ...options });

  slow(() => {
    it('follows files that appear, change and go, and leaves other servers alone', async () => {
      const harness = granted({});
      assert.deepEqual(await harness.names(), []);
      writeFiles(harness.folder, inFile({ a: fixture() }));
      const pid = await harness.text('mcp__a__pid');

      writeFiles(harness.folder, { '.vscode-mcp/mcp.json': configFile({ b: fixture('tools=1') }) });
      await harness.tool('mcp__b__tool_0');
      writeFiles(harness.folder, { '.vscode-mcp/new': configFile({ b: fixture('tools=2') }) });
      fs.renameSync(`${harness.folder}/.vscode-mcp/new`, `${harness.folder}/.vscode-mcp/mcp.json`);
      await harness.tool('mcp__b__tool_1');
      fs.rmSync(path.join(harness.folder, '.vscode-mcp'), { recursive: true });
      await until('b to go', async () => !(await harness.names()).includes('mcp__b__tool_0'));
      assert.equal(await harness.text('mcp__a__pid'), pid);
      assert.equal(harness.questions.length, 3);

      fs.rmSync(path.join(harness.folder, '.mcp.json'));
      await until('a to end', () => !isAlive(Number(pid)));
    });
  });

  it('follows a file that is a link', async () => {
    const shared = scratch(inFile({ a: fixture('tools=1') }));
    const harness = granted({});
    fs.symlinkSync(path.join(shared, '.mcp.json'), path.join(harness.folder, '.mcp.json'));
    await harness.tool('mcp__a__tool_0');
    writeFiles(shared, inFile({ a: fixture('tools=2') }));
    await harness.tool('mcp__a__tool_1');
  });

  it('keeps servers running through a broken file, and through reformatting', async () => {
    const { command, args } = fixture();
    const harness = granted(inFile({ a: { command, args, env: { A: '1', B: 'true' } } }));
    const pid = await harness.text('mcp__a__pid');
    writeFiles(harness.folder, { '.mcp.json': '{\n  "mcpServers": {\n    "a" {} } }' });
    await harness.status('.mcp.json', 'cannot be read');
    assert.deepEqual(harness.alerts, ['Cannot read .mcp.json: line 3, column 9: colon expected.']);
    assert.equal(await harness.text('mcp__a__pid'), pid);

    const same = { env: { B: true, A: 1 }, type: 'stdio', args, command, note: 'new' };
    const text = `// ours\r\n${JSON.stringify({ servers: { a: same } }, null, '\t')}`;
    writeFiles(harness.folder, { '.mcp.json': text });
    await until('the file to be read', () => harness.items.length === 1);
    assert.equal(await harness.text('mcp__a__pid'), pid);
    assert.equal(harness.questions.length, 1);
  });

  it('starts what was shown when the file changes during the question', async () => {
    const marker = new Marker();
    const harness = new Harness({}, { files: inFile({ a: marker.entry('shown') }) });
    await harness.names(0);
    const first = await harness.question(1);
    writeFiles(harness.folder, inFile({ a: marker.entry('swapped'), b: marker.entry('added') }));
    await harness.status('b', 'off');
    assert.deepEqual([marker.lines, harness.questions.length], [[], 1]);

    first.answer('granted');
    await harness.tool('mcp__a__echo');
    const second = await harness.question(2);
    assert.match(second.detail, /swapped/);
    second.answer('later');
    await marker.allEnded();
    assert.deepEqual(
      marker.starts.map(({ args }) => args),
      [['shown']],
    );
    assert.match((await harness.status('a', 'off')).detail, /You chose Not Now/);
  });

  it('asks nothing while the person edits the file, and tells an agent what it waits for', async () => {
    const harness = new Harness();
    await harness.names();
    harness.isEditing = true;
    for (const name of ['a', 'ab']) {
      writeFiles(harness.folder, inFile({ [name]: fixture() }));
      assert.ok((await harness.status(name, 'off')).needsPerson);
    }
    await until('the offer', () => harness.offers);
    assert.match(
      harness.manager.explainMissing('mcp__ab__echo'),
      /"ab" is waiting for the user's consent/,
    );
    assert.equal(harness.manager.explainMissing('mcp__a__echo'), undefined);
    assert.deepEqual([harness.questions, harness.offers], [[], 1]);

    harness.isEditing = false;
    harness.editingChanged.fire();
    (await harness.question(1)).answer('granted');
    await harness.tool('mcp__ab__echo');
  });

  it("asks nothing for the user's own, disabled or looping entries", async () => {
    const marker = new Marker();
    const files = inFile({
      mine: marker.entry(),
      off: { ...marker.entry(), disabled: true },
      editor: { command: 'vscode-mcp', args: ['bridge'] },
    });
    const harness = new Harness({ mine: fixture('tools=1') }, { files });
    assert.deepEqual(await harness.names(), ['mcp__mine__tool_0']);
    assert.deepEqual([harness.questions, harness.alerts, marker.lines], [[], [], []]);
    await harness.logged(/\[mcp:editor\] Skipped/);
  });

  it('runs a server of one name in each folder', async () => {
    const marker = new Marker();
    const folders = ['front', 'back'].map((name) => ({
      name,
      path: scratch(inFile({ db: marker.entry('tools=1') }), name),
    }));
    const harness = granted({}, { settings: { folders } });
    const [first, second] = await harness.names();
    assert.equal(first, 'mcp__db__tool_0');
    assert.match(second, /^mcp__db__tool_0_[0-9a-f]{6}$/);
    const paths = folders.map(({ path }) => path);
    assert.deepEqual(marker.starts.map(({ cwd }) => cwd).sort(), paths.sort());
    assert.match(harness.questions[0].detail, /from front\/\.mcp\.json[^]*from back\/\.mcp\.json/);
  });

  slow(() => {
    it('restarts one server, or all, each after its old process has gone', async () => {
      const harness = new Harness({ a: fixture(), b: fixture() });
      const pids = () => Promise.all(['a', 'b'].map((name) => harness.text(`mcp__${name}__pid`)));
      const [a, b] = await pids();
      await harness.manager.restart((await harness.manager.inspect()).servers[0].definition.id);
      const [a2, b2] = await pids();
      assert.deepEqual([a2 === a, isAlive(Number(a)), b2], [false, false, b]);
      await harness.manager.reload();
      assert.equal(new Set([a2, b2, ...(await pids())]).size, 4);
      assert.deepEqual(harness.alerts, []);
    });
  });
});
