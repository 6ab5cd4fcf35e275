// A cell's outputs, as content for a model.
import type { Content } from '@vscode-mcp/api';
import { cutOutput, endLine, plainText } from '@vscode-mcp/base';

export const MAX_IMAGES = 8;
/** In base64 this stays under the 5 MB that models take. */
export const MAX_IMAGE_BYTES = 3_500_000;
const MAX_ALL_IMAGE_BYTES = 6_000_000;

const ERROR = 'application/vnd.code.notebook.error';
const STREAM = /^application\/(vnd\.code\.notebook\.|x\.notebook\.)(stdout|stderr|stream)$/;
const IMAGE = /^image\/(png|jpeg|gif|webp)$/;
/** The best for a model first. */
const TEXTS = [/^text\/markdown$/, /^text\/plain$/, /^application\/json$/, /^text\//];

/** One output holds the same thing in several forms, or a stream in several pieces. */
export interface Output {
  readonly items: readonly Item[];
}

interface Item {
  readonly mime: string;
  readonly data: Uint8Array;
}

/** Builds a result in which each picture stands where it was printed. */
export class Page {
  private readonly blocks: Content[] = [];
  private text = '';
  private images = 0;
  private imageBytes = 0;

  /** @param maxBytes For the text between two pictures of one cell. */
  constructor(
    private readonly maxBytes: number,
    private readonly adviceOnCut: string,
  ) {}

  get content(): Content[] {
    const text = this.text.trimEnd();
    return text ? [...this.blocks, { type: 'text', text }] : this.blocks;
  }

  addLine(text: string): void {
    this.text += endLine(text);
  }

  addOutputs(outputs: readonly Output[]): void {
    let text = '';
    const flush = (): void => {
      this.addLine(cutOutput(text, this.maxBytes, this.adviceOnCut));
      text = '';
    };
    for (const { items } of outputs) {
      const image = items.find(({ mime }) => IMAGE.test(mime));
      if (image) {
        flush();
        this.addImage(image);
      } else text += endLine(textOf(items));
    }
    flush();
  }

  private addImage({ mime, data }: Item): void {
    if (data.length > MAX_IMAGE_BYTES) {
      return this.addLine(`[a picture of ${data.length} bytes is too large to send]`);
    }
    if (this.images >= MAX_IMAGES || this.imageBytes + data.length > MAX_ALL_IMAGE_BYTES) {
      return this.addLine('[a picture is left out, as this result is full. Read its cell alone.]');
    }
    this.images++;
    this.imageBytes += data.length;
    if (this.text) this.blocks.push({ type: 'text', text: this.text.trimEnd() });
    this.text = '';
    this.blocks.push({ type: 'image', mimeType: mime, data: Buffer.from(data).toString('base64') });
  }
}

function textOf(items: readonly Item[]): string {
  const error = items.find(({ mime }) => mime === ERROR);
  if (error) return plainText(describeError(decode([error])));
  const pieces = items.filter(({ mime }) => STREAM.test(mime));
  if (pieces.length > 0) return plainText(decode(pieces));
  const forms = TEXTS.flatMap((kind) => items.filter(({ mime }) => kind.test(mime)));
  // IPython gives an object's bare name as the plain form of what it shows as HTML.
  const best = forms.find((form) => !/^<[\w.]+ object>$/.test(decode([form]))) ?? forms[0];
  if (best) return plainText(decode([best]));
  return items.length > 0 ? `[not text: ${items.map(({ mime }) => mime).join(', ')}]` : '';
}

function describeError(json: string): string {
  try {
    const { name = 'Error', message = '', stack = '' } = JSON.parse(json) as Partial<Error>;
    const summary = `${name}: ${message}`;
    return plainText(stack).includes(summary) ? stack : endLine(stack) + summary;
  } catch {
    return json;
  }
}

function decode(items: readonly Item[]): string {
  return Buffer.concat(items.map(({ data }) => data)).toString();
}
