import { RecentMap } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { randomInt } from 'node:crypto';

export interface FrameTarget {
  readonly kind: 'frame';
  readonly threadId: number;
  readonly frame: DebugProtocol.StackFrame;
}

export interface VariablesTarget {
  readonly kind: 'variables';
  readonly reference: number;
  /** How many indexed children there are, where the adapter can send them in pages. */
  readonly indexed?: number;
  /** The first child to show. */
  readonly start: number;
}

export type HandleTarget = FrameTarget | VariablesTarget;

export const MAX_HANDLES = 20_000;

// The random start keeps a number from before a window reload from naming something new.
let lastHandle = randomInt(10, 90) * 100;

/**
 * The frame ids and variable references that agents see. Adapters reuse their own numbers at
 * each stop, so a stale one would name another value; these are never reused.
 */
export class Handles {
  /** An agent or the person has set a value at this stop, or evaluated what could. */
  mayHaveAssigned = false;
  private readonly targets = new RecentMap<number, HandleTarget>(MAX_HANDLES);
  private readonly byKey = new RecentMap<string, number>(MAX_HANDLES);

  issue(target: HandleTarget): number {
    const key = keyOf(target);
    const handle = this.byKey.get(key) ?? ++lastHandle;
    this.byKey.set(key, handle);
    this.targets.set(handle, target);
    return handle;
  }

  get(handle: number): HandleTarget | undefined {
    return this.targets.get(handle);
  }
}

function keyOf(target: HandleTarget): string {
  return target.kind === 'frame'
    ? `frame ${target.threadId} ${target.frame.id}`
    : `variables ${target.reference} ${target.start}`;
}
