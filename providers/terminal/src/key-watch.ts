import { WORD_MS } from './delays';
import type { Engine } from './engines/engine';
import { readCount } from './process/foreground';

/**
 * Whether the person has pressed keys for the shell. A pty of ours hears each key. The editor tells
 * of none, so in its terminals we count the shell's reads.
 */
export class KeyWatch {
  /** Since the last command or Enter. */
  private hasKeys = false;
  private readsAtPrompt?: number;
  private sentAt = -Infinity;

  constructor(private readonly engine: Pick<Engine, 'integrated' | 'pid'>) {}

  /** Whether they may have typed since the last command, with only its echo to tell of it. */
  get mayHaveTypedAhead(): boolean {
    return this.engine.integrated && performance.now() - this.sentAt > WORD_MS;
  }

  wasTypedIn(isAtPrompt: boolean): boolean {
    if (!this.engine.integrated) return this.hasKeys;
    return isAtPrompt && readCount(this.engine.pid) !== this.readsAtPrompt;
  }

  noteKeys(keys: string): void {
    this.hasKeys = !keys.endsWith('\r') && !keys.endsWith('\x03');
  }

  noteCommand(): void {
    this.hasKeys = false;
    this.sentAt = performance.now();
  }

  notePrompt(): void {
    if (this.engine.integrated) this.readsAtPrompt = readCount(this.engine.pid);
  }
}
