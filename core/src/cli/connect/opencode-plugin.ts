// opencode has no hooks that are commands, so it gets a plugin that runs ours.
import { errorCode } from '@vscode-mcp/base';
import { readFile, rm } from 'node:fs/promises';
import type { StateFolder } from '../../state/state-folder';
import { launcherCommand, type CommandLine } from './launcher';
import type { Hooks } from './part';
import { replaceFile } from './replace-file';

const HEADER = '// Written by "vscode-mcp connect". "vscode-mcp disconnect opencode" removes it.';

export class OpencodePlugin implements Hooks {
  private readonly source: string;

  constructor(
    readonly file: string,
    state: StateFolder,
    platform: NodeJS.Platform,
  ) {
    this.source = sourceOf(launcherCommand(state, ['hook', 'opencode'], platform));
  }

  async missing(): Promise<[]> {
    return [];
  }

  async status(): ReturnType<Hooks['status']> {
    const text = await this.read();
    if (!text?.startsWith(HEADER)) return 'absent';
    return text === this.source ? 'current' : 'outdated';
  }

  async write(): Promise<boolean> {
    const text = await this.read();
    if (text === this.source) return false;
    if (text && !text.startsWith(HEADER)) {
      throw new Error(
        `${this.file} is not ours, and was left as it is. Rename it, or connect with --no-hooks.`,
      );
    }
    await replaceFile(this.file, this.source);
    return true;
  }

  async remove(): Promise<boolean> {
    if ((await this.status()) === 'absent') return false;
    await rm(this.file);
    return true;
  }

  private read(): Promise<string | undefined> {
    return readFile(this.file, 'utf8').catch((error: unknown) => {
      if (errorCode(error) === 'ENOENT') return undefined;
      throw error;
    });
  }
}

function sourceOf({ command, args }: CommandLine): string {
  return `${HEADER}
import { execFile } from 'node:child_process';

const EDITS = /^(edit|multiedit|write|patch|apply_patch)$/;

export const VscodeMcp = async ({ directory }) => {
  const hook = (event, { tool, sessionID, callID }, args) =>
    new Promise((resolve) => {
      if (!EDITS.test(tool)) return resolve();
      const child = execFile(${JSON.stringify(command)}, ${JSON.stringify(args)}, (_error, output) => resolve(output));
      const input = { hook_event_name: event, session_id: sessionID, tool_use_id: callID, cwd: directory, tool_input: args };
      child.stdin.on('error', () => {}).end(JSON.stringify(input));
    })
      .then((output) => output && JSON.parse(output).hookSpecificOutput.additionalContext)
      .catch(() => undefined);
  return {
    'tool.execute.before': async (call, { args }) => void (await hook('PreToolUse', call, args)),
    'tool.execute.after': async (call, result) => {
      const news = await hook('PostToolUse', call, call.args);
      if (news) result.output += '\\n\\n' + news;
    },
  };
};
`;
}
