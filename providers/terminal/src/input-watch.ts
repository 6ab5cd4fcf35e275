import { lastLines } from './output/lines';
import { findReader } from './process/foreground';
import type { Terminal } from './terminal';

const LOOKS_WHEN_SURE = 2;
const LOOKS_WHEN_GUESSING = 5;

/** Whether an unfinished last line reads as a question. */
export function looksLikePrompt(screen: string): boolean {
  const line = screen.slice(screen.lastIndexOf('\n') + 1).slice(-200);
  return /(?:[:?>$#›❯]|[[(][^\][()]*\/[a-z ]*[\])]|\(END\)|\(\w+\)|[:?] \[.*\]) *$|^\? /i.test(
    line,
  );
}

/** Whether the last line offers a key, as test runners do when they watch. Any program takes Ctrl+C. */
export function offersKey(screen: string): boolean {
  const line = lastLines(screen.trimEnd(), 1).slice(-200);
  return /\bpress (?!ctrl|control|\^)\S+( key| \+ \w+)? (to|for)\b/i.test(line);
}

/** Tells a program that waits for a person from one that is quietly at work. */
export class InputWatch {
  private looks = 0;
  private version?: number;

  constructor(private readonly terminal: Terminal) {}

  /**
   * Call it every `INPUT_POLL_MS`.
   * @param isLast No later look will come, so one that is sure is enough.
   */
  async isWaiting(isLast = false): Promise<boolean> {
    const { transcript, engine, isStarting } = this.terminal;
    const { renderer, version } = transcript;
    const isSteady = (this.version ?? version) === version || renderer.isFullScreen;
    this.version = version;
    const reader = isSteady ? await findReader(engine.pid) : 'no';
    const isSure = reader === 'shell' || reader === 'program';
    const isLikely =
      renderer.alternateScreen() !== undefined ||
      (reader === 'unknown' && [looksLikePrompt, offersKey].some((test) => test(renderer.live())));
    this.looks = isSure || isLikely ? this.looks + 1 : 0;
    const needed = !isSure ? LOOKS_WHEN_GUESSING : isLast ? 1 : LOOKS_WHEN_SURE;
    if (this.looks < needed) return false;
    // A shell that reads may be back at its prompt, with the command's end still on its way.
    if (reader !== 'shell' || isStarting || !engine.catchUp) return true;
    return (await engine.catchUp('now')) && transcript.version === version;
  }
}
