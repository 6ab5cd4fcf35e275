import { firstChars } from '@vscode-mcp/base';
import { randomBytes } from 'node:crypto';
import { DELAY_MS } from '../delays';
import { TURN_VERSION, type Turn } from '../store/turn';
import type { Place } from './places';

const MAX_PROMPT = 200;

/** One session of one client, and the turn that it is in. */
export class Agent {
  /** Its hooks tell us of its prompts, so a pause does not end its turn. */
  hasPrompts = false;
  /** It has been told once, at this turn's end, to go on. */
  wasHeldUp = false;
  /** The places where it has changed something, whose checks may have more to tell. */
  readonly checked = new Map<string, Place>();
  /** By the id of the call that started it, where work of ours goes on for it. */
  readonly leftRunning = new Map<string, readonly Place[]>();
  /** Some of that work has ended since its changes were last checked. */
  hasNews = false;
  /** It has wanted to stop, and has used no tool since. */
  hasStopped = false;

  private turns = new Map<string, Turn>();
  private prompt?: string;
  private time = new Date();
  private activeAt = Date.now();

  /** @param unfinished Its stored turns that had not ended when the window reloaded. */
  constructor(
    readonly key: string,
    readonly client: string,
    unfinished: readonly Turn[],
  ) {
    for (const turn of unfinished.filter(({ time }) => time === unfinished[0]!.time)) {
      this.turns.set(turn.root, turn);
      [this.prompt, this.time, this.hasPrompts] = [turn.prompt, new Date(turn.time), true];
    }
  }

  /** One for each folder that it has touched in this turn. */
  get currentTurns(): Turn[] {
    return [...this.turns.values()];
  }

  /** Whether a tool that starts now belongs to a new turn, for want of a prompt to say so. */
  get hasRested(): boolean {
    return !this.hasPrompts && this.isQuiet;
  }

  /** No tool of its has started or ended for so long that it may be gone. */
  get isQuiet(): boolean {
    return this.activeAt + DELAY_MS.turnGap < Date.now();
  }

  noteActivity(): void {
    [this.activeAt, this.hasStopped] = [Date.now(), false];
  }

  beginTurn(prompt?: string): void {
    this.prompt = prompt && firstChars(prompt.trim().split(/[\r\n]/, 1)[0]!, MAX_PROMPT);
    [this.turns, this.time, this.wasHeldUp] = [new Map(), new Date(), false];
  }

  turnAt({ root, folder }: Place): Turn {
    const turn = this.turns.get(root) ?? {
      version: TURN_VERSION,
      id: randomBytes(4).toString('hex'),
      time: this.time.toISOString(),
      client: this.client,
      agent: this.key,
      prompt: this.prompt,
      root,
      folder,
      hasEnded: !this.hasPrompts,
      files: [],
      unkept: [],
      madeFolders: [],
      removedFolders: [],
      problems: [],
      comments: [],
    };
    this.turns.set(root, turn);
    return turn;
  }
}
