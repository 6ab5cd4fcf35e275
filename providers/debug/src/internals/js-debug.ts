// What the built-in JavaScript debugger needs beyond the protocol.
import type { Disposable } from '@vscode-mcp/api';
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';

const REMEMBERED_SPAWNS = 32;

export function isNodeDebugger(type: string): boolean {
  return type === 'node' || type === 'pwa-node';
}

export function isJsDebug(type: string): boolean {
  return /^(pwa-.*|node|node-terminal|chrome|msedge|extensionHost)$/.test(type);
}

/** Removes the lines that Node prints because a debugger is there. */
export function withoutInspectorNoise(stderr: string): string {
  return stderr.replace(
    /(Debugger attached\.|Waiting for the debugger to disconnect\.\.\.)\r?\n/g,
    '',
  );
}

/** Its word for a breakpoint in code that is not loaded. One that we do not know is shown as it is. */
export function isPlaceholderMessage(message: string): boolean {
  return /provisional|^Unbound/i.test(message);
}

export function announcedExitCode(stderr: string): number | undefined {
  const code = /^Process exited with code (\d+)\r?\n$/.exec(stderr)?.[1];
  return code === undefined ? undefined : Number(code);
}

const claimed = new WeakSet<ChildProcess>();

/**
 * Finds the process that js-debug launched. It reports no exit for code 0, for a signal, or
 * when it captures the standard streams; but it spawns the program from this very process, and
 * prints the command line as it does.
 */
export class LaunchedProcess implements Disposable {
  child?: ChildProcess;
  private spawns: ChildProcess[] = [];

  constructor() {
    subscribe('child_process', this.remember);
  }

  /** @returns Whether this output of the debugger is the command line of a launch. */
  recognise(output: string): boolean {
    const matches = this.spawns.filter(
      (child) => !claimed.has(child) && `${child.spawnargs?.join(' ')}\n` === output,
    );
    if (matches.length === 0) return false;
    // Two launches of one command at once cannot be told apart, and a guess could be wrong.
    this.child = matches.length === 1 ? matches[0] : undefined;
    if (this.child) claimed.add(this.child);
    return true;
  }

  dispose(): void {
    unsubscribe('child_process', this.remember);
    this.spawns = [];
  }

  private readonly remember = (message: unknown): void => {
    const child = (message as { process: ChildProcess }).process;
    this.spawns = [...this.spawns.slice(1 - REMEMBERED_SPAWNS), child];
  };
}

/** It marks the sessions that it opens for a program which somebody else launched. */
export function wasAdopted(configuration: object): boolean {
  return '__pendingTargetId' in configuration;
}
