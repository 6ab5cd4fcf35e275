import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { executeTool } from '../../../providers/execute/src/execute-tool';
import { tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { scratch } from '../../rig/support';

describe('an agent in a git worktree', () => {
  const site = siteForEachTest();
  const main = scratch({ 'm.ts': '', 'app/a.ts': '' });
  const [inner, beside] = [path.join(main, '.worktrees/fix'), path.join(main, '../beside')];
  const where = tool('where', ({ file }, call) => {
    const resolved = call.resolvePath(file);
    assert.equal(call.resolvePath(call.displayPath(resolved)), resolved);
    return `${resolved} as ${call.displayPath(resolved)}`;
  });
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
});
