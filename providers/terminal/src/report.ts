import { endLine, inert, marker } from '@vscode-mcp/base';
import type { EarlyReturn, WaitOptions } from './follow';
import { lastLines } from './output/lines';
import type { Limits } from './output/unread';
import type { RunEnding, Run } from './run';
import type { Terminal } from './terminal';

const GAP = marker(
  'incomplete',
  'the output imitated the end of a command, and the editor may have dropped ' +
    'some of what followed. A terminal with engine "pty" loses nothing.',
);
const SCREEN_LINES = 10;

/**
 * A run's unread output, which is then read, and its status.
 * @throws If the command was never run.
 */
export function report(
  terminal: Terminal,
  run: Run,
  pause: EarlyReturn | undefined,
  patience: WaitOptions,
  limits: Limits,
): string {
  // Output stays unread after a mere start, so that a wait for some text in it still finds that.
  const isStart = pause === 'started' && !run.ending;
  const output = isStart ? '' : run.unread.take(terminal.transcript.liveOf(run), limits);
  const notes = [
    ...(run.hasGap ? [GAP] : []),
    ...(run.isTyped ? [`[typed into the terminal: ${inert(run.command)}]`] : []),
  ];
  run.hasGap = false;
  run.isReported = run.ending !== undefined;
  const status = run.ending
    ? endingStatus(terminal, run.ending)
    : pause === 'input'
      ? inputStatus(terminal, output)
      : runningStatus(terminal, run, pause, patience);
  return endLine(output) + [...notes, status].join('\n');
}

function endingStatus({ name }: Terminal, ending: RunEnding): string {
  if (ending.kind === 'not-run') {
    throw new Error(`The command was not run in terminal "${name}": ${ending.reason}`);
  }
  const { kind, code } = ending;
  if (kind === 'finished') {
    return code === undefined
      ? '[ended, no exit code: the command replaced the hooks that report it]'
      : `[exit code: ${code}]`;
  }
  return code === undefined
    ? `[terminal "${name}" was closed before the command ended, no exit code]`
    : `[the shell exited, so terminal "${name}" is closed]\n[exit code: ${code}]`;
}

function inputStatus({ name, transcript, isStarting }: Terminal, output: string): string {
  const advice = 'Answer with terminal_send_text (\\x03 interrupts), then use terminal_wait.';
  const live = transcript.renderer.live().trimEnd();
  if (isStarting) {
    return `${endLine(lastLines(live, SCREEN_LINES))}[WAITING FOR INPUT — the shell of terminal "${name}" asks this as it starts, and the command runs after that. ${advice}]`;
  }
  const screen = transcript.renderer.alternateScreen();
  if (screen !== undefined) {
    return `${endLine(screen)}[WAITING FOR INPUT — a full-screen program in terminal "${name}" shows the above. ${advice}]`;
  }
  const where = output.trim() === '' && live ? `, at: ${inert(lastLines(live, 1))}` : '.';
  return `[WAITING FOR INPUT — in terminal "${name}"${where} ${advice}]`;
}

function runningStatus(
  { name, transcript }: Terminal,
  run: Run,
  pause: EarlyReturn | undefined,
  { timeoutMs, until = '' }: WaitOptions,
): string {
  const why =
    run.phase === 'queued'
      ? 'the shell is still starting, and the command runs after that'
      : pause === 'started'
        ? 'started'
        : pause === 'until'
          ? 'the awaited text appeared'
          : `${until ? 'the awaited text did not appear' : 'no exit'} within ${timeoutMs / 1000}s`;
  const screen = endLine(transcript.renderer.alternateScreen() ?? '');
  return `${screen}[STILL RUNNING — ${why}, in terminal "${name}". Use terminal_wait for more, or send \\x03 with terminal_send_text to stop it.]`;
}
