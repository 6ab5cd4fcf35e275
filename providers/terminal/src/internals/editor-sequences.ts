// The editor hands an extension only the bytes between its "command executed" (C) and "command
// finished" (D) sequences, in batches that it flushes at each of those or after 50 ms of silence.
// It ignores the D of a command whose line (E) starts with a backslash, and any D with no prompt
// end (B) before it. With that, these sequences keep its stream open through output that
// imitates D, and through the time between commands. A command's result rests on our own markers,
// so an editor that read these otherwise would cost a timeout, and never give a wrong status.
const sequence = (body: string): string => `\x1b]633;${body}\x07`;

export const PROMPT_END = sequence('B');
const IGNORE_FINISH = sequence('E;\\\\');

/** After `PROMPT_END`: opens the stream. */
export const EXECUTE = sequence('C') + IGNORE_FINISH;

/** Opens the stream in any state, and flushes what the editor holds. */
export const REOPEN = IGNORE_FINISH + sequence('D') + PROMPT_END + EXECUTE;

/** Ends the command lines that we report, to tell our own D from an imitation. */
export const OWN_SUFFIX = ' # agent';

/** Names the command that is about to finish, so that the editor shows it and not our file. */
export function nameCommand(escapedLine: string): string {
  return sequence(`E;${escapedLine}${OWN_SUFFIX}`);
}

/** Finishes the command with its status, and leaves the stream open for the next. */
export function finishCommand(status: string): string {
  return sequence(`D;${status}`) + PROMPT_END + EXECUTE + sequence('D');
}

/** Paused progress, which a tab shows as a warning sign where its description has `${progress}`. */
export function waitingSign(isShown: boolean): string {
  return `\x1b]9;4;${isShown ? 4 : 0}\x07`;
}

export function escapeCommandLine(line: string): string {
  return line.replaceAll('\\', '\\\\').replaceAll(';', '\\x3b');
}
