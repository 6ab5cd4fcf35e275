// The oracle's agent in a git worktree, while the person has the main checkout open.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratch } from '../../rig/support';

/** With what the project's own set-up would put there: its dependencies and its build's files. */
export function addWorktree(project, main, layout) {
  const folder = path.join(layout === 'inside' ? `${main}/.claude/worktrees` : scratch(), 'work');
  execFileSync('git', ['worktree', 'add', '-q', folder], { cwd: main });
  project.lay(folder);
  fs.appendFileSync(path.join(main, '.git/info/exclude'), '.claude\n');
  return folder;
}

/** Gives an agent in `folder`. Where it is told that a worktree needs a window, the person opens one. */
export async function openFor(editor, main, folder, file) {
  const window = await editor.open(main);
  if (folder === main) return window.connect();
  const agent = await editor.doors.bridge({ cwd: folder });
  const needsWindow = /needs a window of its own/.test(
    await agent.text('get_diagnostics', { file }),
  );
  console.log(`The worktree is served by ${needsWindow ? 'its own' : "the repository's"} window.`);
  if (needsWindow) await editor.open(folder);
  return agent;
}
