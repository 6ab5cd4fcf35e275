import { firstChars, lastChars, plainText } from '@vscode-mcp/base';

const KEPT_CHARS = 8000;
const MAX_LINES = 4;
const MAX_LINE_CHARS = 300;
/** What runtimes print around an error's message: frames, carets, braces and their own version. */
const NOISE = /^\s+at |^[\s^~{}[\],]*$|^Node\.js v\d/;

/** The end of what a server wrote to stderr, which most often says why it ended. */
export class LastLines {
  private text = '';

  write(text: string): void {
    this.text = lastChars(this.text + lastChars(text, KEPT_CHARS), KEPT_CHARS);
  }

  /** @param redact Sees the lines before they are cut, so that no secret is left in part. */
  read(redact: (text: string) => string): string[] {
    const lines = redact(plainText(this.text)).split('\n');
    return lines
      .slice(this.text.length >= KEPT_CHARS - 1 ? 1 : 0)
      .filter((line) => !NOISE.test(line))
      .slice(-MAX_LINES)
      .map((line) => firstChars(line.trim(), MAX_LINE_CHARS));
  }
}
