// What delve and lldb need beyond the protocol.
import type { DebugProtocol } from '@vscode/debugprotocol';
import { constants } from 'node:os';

export interface Exit {
  readonly code?: number;
  readonly signal?: string;
}

const CHATTER =
  /^(Type 'dlv help' for list of commands\.|Detaching( and terminating target process)?|Building .*|Process \d+ (has )?exited with status .*)\n$/;

export function isDelve(type: string): boolean {
  return /^(go|dlv|delve)$/.test(type);
}

export function isLldb(type: string): boolean {
  return /^lldb-(dap|vscode)$/.test(type);
}

/** Whether a line of the debugger's own tells an agent nothing that the result does not. */
export function isChatter(output: string): boolean {
  return CHATTER.test(output);
}

/** delve sends no `exited` event. It prints the status, with a signal as a negative number. */
export function announcedExit(output: string): Exit | undefined {
  const status = /^Process \d+ has exited with status (-?\d+)\n$/.exec(output)?.[1];
  if (status === undefined) return undefined;
  const code = Number(status);
  const name = Object.entries(constants.signals).find(([, number]) => number === -code)?.[0];
  return code < 0 ? { signal: name ?? `signal ${-code}` } : { code };
}

/** Whether delve refused, before any effect, an assignment or a call that works after `call`. */
export function needsCall(refusal: string): boolean {
  return /expected '==', found '='|function calls not allowed without using 'call'/.test(refusal);
}

/** The signal that lldb stopped at. */
export function signalOf({ description }: DebugProtocol.StoppedEvent['body']): string | undefined {
  return /^signal (SIG\w+)/.exec(description ?? '')?.[1];
}

/** lldb gives the number of a fatal signal as the exit code. */
export function exitAfter(signal: string | undefined, code: number | undefined): Exit {
  const signals: Partial<Record<string, number>> = constants.signals;
  return signal && signals[signal] === code ? { signal } : { code };
}
