import { findReader } from './process/foreground';
import type { Terminal } from './terminal';

/** How often a call that waits looks at its command. No event tells that a program wants input. */
export const LOOK_MS = 350;
const LOOKS_WHEN_SURE = 2;
const LOOKS_WHEN_GUESSING = 5;

/** Whether an unfinished last line reads as a question. */
export function looksLikePrompt(screen: string): boolean {
  const line = screen.slice(screen.lastIndexOf('\n') + 1).slice(-200);
  return /(?:[:?>$#›❯]|[[(][^\][()]*\/[a-z ]*[\])]|\(END\)|\(\w+\)|[:?] \[.*\]) *$|^\? /i.test(
    line,
  );
}

/** Tells a program that waits for a person from one that is quietly at work. */
export class InputWatch {
  private looks = 0;
  private screen?: string;

  constructor(private readonly terminal: Terminal) {}

  /** Call it every `LOOK_MS`. */
  async isWaiting(): Promise<boolean> {
    const { renderer } = this.terminal.transcript;
    const screen = renderer.live();
    const isSteady = screen === this.screen || renderer.isFullScreen;
    this.screen = screen;
    const reader = isSteady ? await findReader(this.terminal.engine.pid) : 'no';
    const isSure = reader === 'shell' || reader === 'program';
    const isLikely =
      renderer.alternateScreen() !== undefined || (reader === 'unknown' && looksLikePrompt(screen));
    this.looks = isSure || isLikely ? this.looks + 1 : 0;
    return this.looks >= (isSure ? LOOKS_WHEN_SURE : LOOKS_WHEN_GUESSING);
  }
}
