// One project's seeded edits, made once in the editor's copy and once in the checker's.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { cached } from '../../../scripts/lib/programs';
import { Editor } from '../../rig/editor';
import { scratch, until } from '../../rig/support';
import { seededEdits } from './edits';
import { hookedAgent, put } from './hooked-agent';
import { judge } from './judge';
import { addWorktree, openFor } from './worktree';

const START_MS = 240_000;

function checkout(project) {
  const folder = scratch({ '.gitignore': 'node_modules\ntarget\n.cache\nCargo.lock\n' });
  project.lay(folder);
  const git = (...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8' });
  git('init', '-q');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.test', 'commit', '-qm', 'Start');
  const files = git('ls-files', '-z').split('\0').filter(Boolean);
  const texts = files.map(
    (file) => [file, fs.readFileSync(path.join(folder, file), 'utf8')] as const,
  );
  return { folder, texts };
}

/** Gives `{ errors, ms }` for an edit, or for none. Every verdict is kept, for runs with `reuse`. */
function verdicts(project, reuse) {
  const { checker } = project;
  const { folder, texts } = checkout(project);
  const original = new Map(texts);
  const state = JSON.stringify([checker.name, texts]).replaceAll(folder, '');
  const store = cached('oracle', 'verdicts', () => {});
  return async (edit = undefined) => {
    const key = createHash('sha256').update(state + JSON.stringify([edit?.file, edit?.text]));
    const kept = path.join(store, `${key.digest('hex')}.json`);
    if (reuse && fs.existsSync(kept)) return JSON.parse(fs.readFileSync(kept, 'utf8'));
    if (edit && checker.isIncremental) await checker.errors(folder);
    if (edit) put(folder, edit.file, edit.text);
    const start = performance.now();
    const errors = await checker.errors(folder);
    const verdict = { errors, ms: performance.now() - start };
    if (edit) put(folder, edit.file, original.get(edit.file));
    fs.writeFileSync(kept, JSON.stringify(verdict));
    return verdict;
  };
}

/** Yields each edit with its judgement. Each is taken back in a turn of its own, which must raise no false alarm. */
export async function* trial(
  project,
  {
    seed,
    count,
    kinds = undefined,
    only = undefined,
    reuse = false,
    via = undefined,
    isCold = false,
    worktree = undefined,
  },
) {
  const { folder: main, texts } = checkout(project);
  const folder = worktree ? addWorktree(project, main, worktree) : main;
  const sources = new Map(texts.filter(([file]) => project.sources.test(file)));
  const edits = seededEdits(sources, seed, count, kinds);
  const verdictOn = verdicts(project, reuse);
  const { errors: before } = await verdictOn();
  const editor = await Editor.start({
    extensions: ['ide', 'changes'],
    fixtures: project.fixture ? [project.fixture()] : [],
  });
  try {
    const agent = await openFor(editor, main, folder, [...sources.keys()][0]);
    const turn = await hookedAgent(editor, folder, via);

    // Warm means that the server has answered for one file, and has seen one edit come and go.
    const [warming] = seededEdits(sources, 'warming', 1);
    const isUp = async () =>
      !/\[(not analysed|may be stale)/.test(
        await agent.text('get_diagnostics', { file: warming.file }),
      );
    await until('the language server', isUp, START_MS);
    for (const text of isCold ? [] : [warming.text, sources.get(warming.file)])
      await turn(warming.file, text);

    for (const [at, edit] of edits.entries()) {
      if (only && !only.includes(at + 1)) continue;
      const { errors: after, ms: checkerMs } = await verdictOn(edit);
      const made = await turn(edit.file, edit.text);
      const undone = await turn(edit.file, sources.get(edit.file));
      const judged = judge(project.checker, before, after, made.told);
      const onceUndone = judge(project.checker, after, before, undone.told).falseAlarms;
      yield {
        number: at + 1,
        files: sources.size,
        edit,
        ...made,
        ...judged,
        falseAlarms: [
          ...judged.falseAlarms,
          ...onceUndone.map((it) => ({ ...it, message: `(once undone) ${it.message}` })),
        ],
        isCaughtAtOnce:
          judged.isBreak && judge(project.checker, before, after, made.first).untold.length === 0,
        checkerMs,
      };
    }
  } finally {
    await editor.stop();
  }
}
