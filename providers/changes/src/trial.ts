// For `vscode-mcp doctor --try`. The log and the store are its own, so the person's get no turn.
import type { Call } from '@vscode-mcp/api';
import type { Writer } from '@vscode-mcp/base';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ChangeLog } from './log/change-log';
import { Store } from './store/store';
import { wholeTurn } from './undo/choices';
import { Reviewer } from './undo/reviewer';

export async function tryChanges(
  call: Call,
  writer: Writer,
  gitProgram: () => string,
): Promise<string> {
  const folder = call.folders[0]!;
  const root = path.join(folder, 'project');
  const file = path.join(root, 'notes.txt');
  await mkdir(root);
  await writeFile(file, 'before\n');
  const problems: unknown[] = [];
  const store = new Store(path.join(folder, 'store'), () => [root]);
  const log = new ChangeLog(store, {
    isKeeping: () => true,
    gitProgram,
    isPrivate: () => false,
    warn: (error) => problems.push(error),
  });
  try {
    const place = { root, folder: root };
    // It names no file, as a shell command does not, so the log has to find the change.
    const run = { agent: log.agent('trial', call.client.name), key: 'trial' };
    await log.beginTool(place, run);
    await writeFile(file, 'after the change\n');
    await log.endTool(place, run);
    if (problems.length > 0) throw problems[0];
    const [turn] = store.turns.refresh().all;
    if (!turn) throw new Error('A change to a file went unnoticed.');
    const reviewer = new Reviewer(store, log, writer, () => false);
    const { message } = await reviewer.rewrite(turn, wholeTurn(), 'undo');
    if ((await readFile(file, 'utf8')) !== 'before\n')
      throw new Error(`The undo did not bring the old text back. ${message}`);
    return 'A change on disk was noticed, stored and undone.';
  } finally {
    log.dispose();
  }
}
