// Tells the windows of an edit, before it and after it, and collects what it has broken.
import { factsOf, marker, realPath, TIMED_OUT, within } from '@vscode-mcp/base';
import { withClient } from '../client';
import type { WindowFiles } from './by-window';
import type { Edit } from './edit';
import { ADVICE, describeNewProblems, type News } from './new-problems';

/** For the window's answer to arrive once its own time is up. */
const ANSWER_MS = 800;
/** The codes of errors that mean that the tool is missing or off. */
const NOTHING_TO_CHECK: unknown[] = ['unknown-tool', 'disabled', 'paused'];
const UNCHECKED: News = {
  problems: [],
  notes: [marker('incomplete', `VS Code could not check this edit. ${ADVICE}`)],
};

interface Options {
  readonly client: string;
  /** Counted from this process's start. */
  readonly deadline: number;
}

/** What to tell the model, if anything. */
export async function checkEdit(
  edit: Edit,
  groups: readonly WindowFiles[],
  options: Options,
): Promise<string | undefined> {
  const news = await Promise.all(groups.map((group) => askWindow(edit, group, options)));
  return edit.isDone ? describeNewProblems(news, realPath(edit.directory)) : undefined;
}

async function askWindow(
  edit: Edit,
  { window, files }: WindowFiles,
  { client, deadline }: Options,
): Promise<News> {
  const leftMs = Math.max(Math.round(deadline - performance.now()), 1);
  const event = { hook: edit.isDone ? 'after' : 'before', agent: edit.session };
  const input = { files, ...event, timeout_ms: Math.max(leftMs - ANSWER_MS, 1) };
  const caller = { client: `${client} hook`, session: window.sessionId, isNowhere: true };
  const result = await within(
    withClient(caller, (shell) => shell.callTool('get_diagnostics', input)),
    leftMs,
  );
  if (result === TIMED_OUT) return UNCHECKED;
  const error = result._meta?.['vscode-mcp/error'] as { code?: string } | undefined;
  return factsOf(result) ?? (NOTHING_TO_CHECK.includes(error?.code) ? { problems: [] } : UNCHECKED);
}
