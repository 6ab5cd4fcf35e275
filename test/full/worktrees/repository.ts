import fs from 'node:fs';
import path from 'node:path';
import { commitAll, git } from '../../editor/ide/project';
import { scratch } from '../../rig/support';

const IGNORED = '.claude\n.cache\n.venv\ntarget\nnode_modules\ncompile_commands.json\n';

/** A main checkout, with a worktree inside it, where Claude Code makes them, and one beside it. */
export function repository(files) {
  const main = scratch({ '.gitignore': IGNORED, ...files });
  commitAll(main);
  const inside = path.join(main, '.claude/worktrees/inside');
  const beside = path.join(scratch(), 'beside');
  for (const folder of [inside, beside]) git(main, 'worktree', 'add', folder);
  return { main, inside, beside };
}

export const read = (folder, file) => fs.readFileSync(path.join(folder, file), 'utf8');

/** The files that an answer's lines start with. */
export const filesIn = (text) => [...new Set(text.match(/^[^\s[]\S*?(?=:\d+:\d+ )/gm))].sort();
