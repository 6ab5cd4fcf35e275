// Edits files as Claude Code does: with the hooks that `connect claude` wrote, and no others.
import { exec, execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

export function put(folder, file, text) {
  if (text === undefined) fs.rmSync(path.join(folder, file));
  else fs.writeFileSync(path.join(folder, file), text);
}

/** @param via With `shell`, every edit is made by a command that names no file. */
export async function hookedAgent(editor, folder, via = 'edit') {
  await editor.doors.cli(['connect', 'claude', '--write'], { env: { HOME: editor.home } });
  const { hooks } = JSON.parse(
    fs.readFileSync(path.join(editor.home, '.claude/settings.json'), 'utf8'),
  );
  const session = { session_id: randomUUID(), cwd: folder };
  const hooksFor = (event, tool) =>
    (hooks[event] ?? [])
      .filter(
        ({ matcher }) =>
          !tool || !matcher || matcher === '*' || new RegExp(`^(${matcher})$`).test(tool),
      )
      .flatMap((entry) => entry.hooks);

  /** What the model reads of one event. */
  async function send(event, fields) {
    let told = '';
    for (const { command, args } of hooksFor(event, fields.tool_name)) {
      const running = args ? promisify(execFile)(command, args) : promisify(exec)(command);
      running.child.stdin.end(JSON.stringify({ ...session, hook_event_name: event, ...fields }));
      const output = JSON.parse((await running).stdout || '{}');
      told += output.hookSpecificOutput?.additionalContext ?? output.reason ?? '';
    }
    return told;
  }

  /** Claude Code always deletes with its shell. */
  const toolCall = (file, text) =>
    text === undefined || via === 'shell'
      ? { tool_name: 'Bash', tool_input: { command: 'make codemod' } }
      : { tool_name: 'Write', tool_input: { file_path: path.join(folder, file), content: text } };

  /** A turn of one edit. `ms` is from the edit to its first answer, and `turnMs` has every hook. */
  return async function turn(file, text) {
    const prompt = { prompt_id: randomUUID() };
    const call = { ...prompt, ...toolCall(file, text), tool_use_id: randomUUID() };
    const begun = performance.now();
    const told = [
      await send('UserPromptSubmit', { ...prompt, prompt: `Change ${file}` }),
      await send('PreToolUse', call),
    ];
    put(folder, file, text);
    const edited = performance.now();
    const first = await send('PostToolUse', { ...call, tool_response: {} });
    const ms = performance.now() - edited;
    const last = await send('Stop', { ...prompt, stop_hook_active: false });
    told.push(first, last, last && (await send('Stop', { ...prompt, stop_hook_active: true })));
    return { first, told: told.filter(Boolean).join('\n'), ms, turnMs: performance.now() - begun };
  };
}
