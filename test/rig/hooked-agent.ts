import { randomUUID } from 'node:crypto';
import { execSync } from 'node:child_process';

/** Sends what Claude Code sends to its hooks, and runs its shell's commands. */
export class HookedAgent {
  private readonly session = randomUUID();

  constructor(
    private readonly editor,
    public directory,
  ) {}

  /** What the model reads of one event. */
  async hook(event, fields = {}) {
    const given = { hook_event_name: event, session_id: this.session, cwd: this.directory };
    const { stdout } = await this.editor.doors.cli(['hook', 'claude'], {
      input: JSON.stringify({ ...given, ...fields }),
      env: { VSMCP_HOOK_TIMEOUT_MS: '50000' },
    });
    const output = JSON.parse(stdout || '{}');
    return output.reason ?? output.hookSpecificOutput?.additionalContext ?? '';
  }

  prompt(prompt = 'Go on') {
    return this.hook('UserPromptSubmit', { prompt });
  }

  /** `work` is a shell line, or a function. */
  async tool(work, tool_name = 'Bash') {
    const call = { tool_name, tool_use_id: randomUUID(), tool_input: { command: `${work}` } };
    const run = async () =>
      typeof work === 'string' ? execSync(work, { cwd: this.directory }) : work();
    await this.hook('PreToolUse', call);
    const event = await run().then(
      () => 'PostToolUse',
      (error) => (error.status ? 'PostToolUseFailure' : Promise.reject(error)),
    );
    return this.hook(event, call);
  }

  stop(isRepeat = false) {
    return this.hook('Stop', { stop_hook_active: isRepeat });
  }

  async turn(prompt, work) {
    await this.prompt(prompt);
    await this.tool(work);
    if (await this.stop()) await this.stop(true);
  }
}
