import { stripVTControlCharacters } from 'node:util';
import { Emulator, type Size } from './output/emulator';

/** A prompt with more than this behind it has scrolled away under a background job's output. */
const MAX_CHARS = 65_536;

/**
 * What is typed at a shell's prompt, and not yet entered. The editor tells an extension of no key,
 * so it is read from the shell's echo.
 */
export class PromptLine {
  /** As they were printed: the prompt, and all since. */
  private prompt = '';
  private echo = '';
  /** What agents have typed since their last Enter. */
  private ownKeys = '';
  private rendered?: { echoChars: number; text: string };

  /** A new prompt starts. */
  reset(): void {
    this.prompt = this.echo = '';
    this.rendered = undefined;
    // These keys went to the program that has just ended.
    if (/\p{Cc}/u.test(this.ownKeys)) this.ownKeys = '';
  }

  write(text: string): void {
    this.echo += text;
    if (this.prompt.length + this.echo.length <= MAX_CHARS) return;
    this.prompt = '';
    this.echo = this.echo.slice(-MAX_CHARS / 2);
    this.rendered = undefined;
  }

  /** The prompt has been drawn, or drawn again. */
  endPrompt(): void {
    this.prompt += this.echo;
    this.echo = '';
    this.rendered = undefined;
  }

  noteOwnKeys(keys: string): void {
    const lineStart = Math.max(...['\r', '\n', '\x03'].map((key) => keys.lastIndexOf(key))) + 1;
    this.ownKeys = (lineStart > 0 ? keys.slice(lineStart) : this.ownKeys + keys).slice(-MAX_CHARS);
  }

  /**
   * Whether the line holds text that no agent typed.
   * @param wasTypedIn Keys have reached the shell since its prompt. Finished lines then count too,
   * as a job may have printed over the person's.
   */
  holdsPersonsText(size: Size, wasTypedIn: boolean): boolean {
    const all = this.text(size);
    const text = (wasTypedIn ? all : all.slice(all.lastIndexOf('\n') + 1)).trim();
    if (!text) return false;
    // After an agent's Tab or arrow key, there is no telling what its line should read.
    return !/\p{Cc}/u.test(this.ownKeys) && !this.ownKeys.trim().startsWith(text);
  }

  /** From the prompt's end to the cursor, which leaves out a prompt at the right-hand edge. */
  private text(size: Size): string {
    if (this.rendered?.echoChars === this.echo.length) return this.rendered.text;
    let text = '';
    if (stripVTControlCharacters(this.echo).trim()) {
      const screen = new Emulator({ commit: () => undefined, reply: () => undefined });
      screen.reset(size);
      screen.write(this.prompt);
      const start = screen.cursor;
      screen.write(this.echo);
      text = screen.textToCursor(start);
      screen.dispose();
    }
    this.rendered = { echoChars: this.echo.length, text };
    return text;
  }
}
