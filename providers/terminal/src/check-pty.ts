import type { Tool } from '@vscode-mcp/api';
import { deferred, defineTool, systemProgram, TIMED_OUT, within } from '@vscode-mcp/base';
import { PTY_CHECK_MS } from './delays';
import type { Pty } from './engines/load-pty';

/** For `vscode-mcp doctor`. Native code loads or fails by the editor's own Node, so it runs here. */
export function checkPtyTool(load: () => Pty): Tool {
  return defineTool({
    name: 'terminal_check_pty',
    description: 'Says whether the pty engine can start a process in this window, or why not.',
    effect: 'read',
    listed: false,
    async run() {
      const [file, args] =
        process.platform === 'win32'
          ? [systemProgram('cmd.exe'), ['/d', '/c', 'exit 7']]
          : ['/bin/sh', ['-c', 'exit 7']];
      const child = load().spawn(file, args, {});
      // Windows' console first asks what the terminal is, and waits three seconds for an answer.
      child.onData((text) => text.includes('\x1b[c') && child.write('\x1b[?1;2c'));
      const exited = deferred<number>();
      child.onExit(({ exitCode }) => exited.resolve(exitCode));
      const exitCode = await within(exited.promise, PTY_CHECK_MS);
      if (exitCode === 7) return 'The pty engine loads and starts a process.';
      if (exitCode === TIMED_OUT) child.kill();
      throw new Error(`The pty engine loads, but could not run ${file}.`);
    },
  });
}
