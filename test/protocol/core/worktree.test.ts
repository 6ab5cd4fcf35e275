import 'reflect-metadata/lite';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { executeTool } from '../../../providers/execute/src/execute-tool';
import { CallDirectories } from '../../../core/src/state/call-directories';
import { StateFolder } from '../../../core/src/state/state-folder';
import { localWindow } from '../../../core/src/mesh/known-windows';
import { directoryAmong } from '../../../core/src/mesh/routing';
import { ProtectedFiles } from '../../../core/src/window/files/protected-files';
import { byWindow } from '../../../core/src/cli/hook/by-window';
import { tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { scratch, until } from '../../rig/support';

describe('an agent in a git worktree', () => {
  const site = siteForEachTest();
  const main = scratch({ 'm.ts': '', 'app/a.ts': '' });
  const [inner, beside] = [path.join(main, '.worktrees/fix'), path.join(main, '../beside')];
  const where = tool('where', ({ file }, call) => {
    const resolved = call.resolvePath(file);
    assert.equal(call.resolvePath(call.displayPath(resolved)), resolved);
    return `${resolved} as ${call.displayPath(resolved)}`;
  });
  const which = (name) => tool('which', () => name);
  const open = (...folders) => site().window({ tools: [where, executeTool], folders });
  const ask = async (window, directory, file) =>
    (await (await window.connect({ directory })).call('where', { file })).text;

  before(() => {
    const git = (...args) => execFileSync('git', args, { cwd: main, stdio: 'ignore' });
    git('init');
    git('add', '.');
    git('-c', 'user.name=test', '-c', 'user.email=test@example.test', 'commit', '-m', 'Start');
    for (const folder of [inner, beside]) git('worktree', 'add', folder);
  });

  it("gets its own files and runs commands there, and is shown the window's in full", async () => {
    const window = await open(main);
    for (const own of [main, inner, beside]) {
      for (const directory of [own, path.join(own, 'app')])
        assert.equal(await ask(window, directory, 'm.ts'), `${own}/m.ts as m.ts`);
      const agent = await window.connect({ directory: own });
      assert.equal(await agent.text('execute', { command: 'pwd' }), `${own}\n[exit code: 0]`);
    }
    assert.equal(await ask(window, inner, `${main}/m.ts`), `${main}/m.ts as ${main}/m.ts`);
    assert.equal(await ask(window, scratch(), 'm.ts'), `${main}/m.ts as m.ts`);
  });

  it('has its calls listed by `log` there', async () => {
    const agent = await (await open(main)).connect({ directory: beside });
    await agent.text('execute', { command: 'echo from-beside' });
    const logged = async () => (await site().cli(['log'], { cwd: beside })).stdout;
    await until('the record', async () => (await logged()).includes('echo from-beside'));
  });

  it('gets them where the window has a subfolder, a worktree or a link', async () => {
    assert.equal(await ask(await open(`${main}/app`), inner, 'a.ts'), `${inner}/app/a.ts as a.ts`);
    assert.equal(await ask(await open(beside), inner, 'm.ts'), `${inner}/m.ts as m.ts`);
    const link = path.join(scratch(), 'link');
    fs.symlinkSync(main, link);
    assert.equal(await ask(await open(link), inner, 'm.ts'), `${link}/.worktrees/fix/m.ts as m.ts`);
  });

  it('is given both readings where it has a window of its own, and calls another', async () => {
    const [window] = [await open(main), await open(inner)];
    const text = await ask(window, inner, 'm.ts');
    assert.match(text, /is ambiguous: you work in/);
    assert.ok(text.endsWith(`Give ${inner}/m.ts or ${main}/m.ts.`), text);
    assert.equal(await ask(window, inner, `${main}/m.ts`), `${main}/m.ts as ${main}/m.ts`);
  });

  it('has only its own folder, in a window that has several checkouts open', async () => {
    const folders = tool('folders', (_input, call) => call.projectFolders.join());
    const window = await site().window({ tools: [where, folders], folders: [main, beside] });
    for (const own of [main, beside]) {
      const agent = await window.connect({ directory: own });
      assert.equal(await agent.text('folders'), own);
      assert.equal(await ask(window, own, 'm.ts'), `${own}/m.ts as ${path.basename(own)}/m.ts`);
    }
  });

  it("may not write its copies of the window's protected files unasked", () => {
    const files = new ProtectedFiles({
      workspace: { value: { folders: [{ path: main }] } },
    } as never);
    files.add(['.mcp.json']);
    const copies = [main, inner, beside].map((folder) => path.join(folder, '.mcp.json'));
    assert.deepEqual(files.among([...copies, `${beside}/app/.mcp.json`]), copies);
  });

  describe('on its way to a window', () => {
    const named = (name, ...folders) => site().window({ tools: [which(name)], folders });
    /** What the bridge, the hub and the command line answer. */
    const answers = async (directory) => {
      const hub = await until('the hub', () =>
        site()
          .hubAgent({ directory })
          .catch(() => false),
      );
      const { stdout, stderr } = await site().cli(['call', 'which'], { cwd: directory });
      const agents = [await site().bridge({ cwd: directory }), hub];
      const texts = await Promise.all(agents.map(async (it) => (await it.call('which')).text));
      return [...texts, (stdout + stderr).trim()];
    };
    const thrice = (name) => [name, name, name];
    const hooked = (file) => byWindow(new StateFolder(site().home), [file])[0]?.window.sessionId;

    it("reaches its own, else the main checkout's, else another worktree's", async () => {
      await named('unrelated', scratch());
      for (const [name, folder] of Object.entries({ inner, main, beside })) {
        const { id } = await named(name, folder);
        const hub = await site().hubAgent({ directory: beside });
        await until('the hub to know it', async () => (await hub.call('which')).text === name);
        assert.deepEqual(await answers(beside), thrice(name));
        assert.equal(hooked(path.join(beside, 'm.ts')), id);
      }
    });

    it('reaches the window that has its part of the repository, and is never guessed for', async () => {
      await named('whole', main);
      await named('part', `${main}/app`);
      const ask = async (cwd) => (await (await site().bridge({ cwd })).call('which')).text;
      assert.equal(await ask(`${beside}/app`), 'part');
      assert.equal(await ask(beside), 'whole');
      await named('again', main);
      assert.match(await ask(beside), /is ambiguous: it matches 2 windows/);
      assert.match(await ask(scratch()), /is in no open window/);
    });
  });

  describe('that moves between checkouts', () => {
    const input = { file: 'm.ts' };
    const notes = () => new CallDirectories(new StateFolder(site().home));
    const fileOf = async (agent, id = undefined) => {
      const _meta = id && { 'claudecode/toolUseId': id };
      return (await agent.call('where', input, { _meta })).text.replace(/ as m\.ts$/, '');
    };

    it('is followed call by call, by the id that its hook noted', async () => {
      const window = await open(main);
      const agents = [
        await site().bridge({ cwd: main }),
        await site().bridge({ cwd: main, isStateless: true }),
        await site().hubAgent({ directory: main }),
        await window.connect(),
        await window.connect({ isStateless: true }),
      ];
      const directories = { a: inner, b: path.join(beside, 'app'), c: scratch() };
      for (const [id, it] of Object.entries(directories)) await notes().note({ id, input }, it);
      for (const agent of agents) {
        assert.deepEqual(
          await Promise.all(['a', 'b', 'c', 'd', undefined].map((id) => fileOf(agent, id))),
          [inner, beside, main, main, main].map((folder) => `${folder}/m.ts`),
        );
      }
      await notes().note({ id: 'back', input }, main);
      assert.equal(await fileOf(await site().bridge({ cwd: inner }), 'back'), `${main}/m.ts`);
    });

    it('is followed by its process and arguments where calls have no id, or else refused', async () => {
      await open(main);
      const agent = await site().bridge({ cwd: main });
      await notes().note({ input, agentPid: process.pid + 1 }, inner);
      await notes().note({ input: { file: 'other.ts' }, agentPid: process.pid }, inner);
      assert.equal(await fileOf(agent), `${main}/m.ts`);
      await notes().note({ input, agentPid: process.pid }, beside);
      assert.equal(await fileOf(agent), `${beside}/m.ts`);
      await notes().note({ input, agentPid: process.pid }, main);
      assert.match(await fileOf(agent), /^Nothing was done: the same call is under way in /);
    });

    it('is followed by its roots, if all have moved', () => {
      const windows = [localWindow('a', 'a', [main])];
      assert.equal(directoryAmong(windows, main, [beside, `${beside}/app`]), beside);
      assert.equal(directoryAmong(windows, main, [beside, main]), main);
    });

    it('leaves few notes, and passes over those of another version', async () => {
      const folder = path.join(site().home, 'calls');
      await notes().note({ id: 'old', input }, inner);
      const old = path.join(folder, fs.readdirSync(folder)[0]);
      fs.writeFileSync(old, JSON.stringify({ version: 2, directory: inner }));
      assert.equal(notes().directoryOf({ id: 'old', input }, main), main);
      fs.utimesSync(old, 1, 1);
      await notes().note({ id: 'new', input }, inner);
      assert.ok(!fs.existsSync(old));
      for (let id = 0; id < 205; id++) await notes().note({ id: `${id}`, input }, inner);
      assert.equal(fs.readdirSync(folder).length, 200);
    });
  });
});
