import { isUtf8 } from 'node:buffer';

/** A file's text, without its BOM, and the way back to bytes of the same kind. */
export interface FileText {
  readonly text: string;
  /** Some bytes mean nothing in this encoding. Each run of them shows as U+FFFD. */
  readonly hasStrayBytes: boolean;
  /**
   * Stray bytes return to their places, provided that no U+FFFD was added, moved or removed.
   * @throws If the encoding cannot hold the text.
   */
  encode(text: string): Promise<Buffer>;
}

/** An encoding that no BOM announces, such as Windows-1252 or Shift JIS. */
export interface Codec {
  readonly name: string;
  decode(bytes: Buffer): PromiseLike<string>;
  encode(text: string): PromiseLike<Uint8Array>;
}

export const REPLACEMENT = '\ufffd';

const UTF8_BOM = Buffer.from([0xef, 0xbb, 0xbf]);

export function hasUtf8Bom(bytes: Buffer): boolean {
  return UTF8_BOM.equals(bytes.subarray(0, UTF8_BOM.length));
}

/** A BOM decides the encoding; failing that `codec`; failing that it is UTF-8. */
export async function decodeFile(bytes: Buffer, codec?: Codec): Promise<FileText> {
  if (hasUtf8Bom(bytes)) return decodeUtf8(bytes.subarray(UTF8_BOM.length), UTF8_BOM);
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'fffe') return decodeUtf16(bytes, (data) => data);
  if (mark === 'feff') return decodeUtf16(bytes, (data) => Buffer.from(data).swap16());
  return codec ? decodeWith(codec, bytes) : decodeUtf8(bytes, Buffer.alloc(0));
}

/** Whether the editor, which unifies line ends, shows this file as `shown`. */
export function isShownAs(file: FileText, shown: string): boolean {
  const unified = (text: string): string => text.replace(/\r\n?/g, '\n');
  if (file.text === shown || unified(file.text) === unified(shown)) return true;
  // An editor before 1.100 does not tell which encoding it used, so only ASCII can be compared.
  const skeleton = (text: string): string => unified(text).replace(/\P{ASCII}+/gu, REPLACEMENT);
  return file.hasStrayBytes && skeleton(file.text) === skeleton(shown);
}

function decodeUtf8(body: Buffer, bom: Buffer): FileText {
  const text = body.toString();
  const hasStrayBytes = !isUtf8(body);
  return {
    text,
    hasStrayBytes,
    async encode(edited) {
      if (!hasStrayBytes) return Buffer.concat([bom, Buffer.from(edited)]);
      const strays = strayRuns(body, text);
      const parts = edited.split(REPLACEMENT).map((part) => Buffer.from(part));
      return Buffer.concat([bom, ...parts.flatMap((part, i) => [part, ...strays.slice(i, i + 1)])]);
    },
  };
}

/** The bytes behind each U+FFFD of `text`. A decoder takes at most three for one. */
function strayRuns(body: Buffer, text: string): Buffer[] {
  let offset = 0;
  return text
    .split(REPLACEMENT)
    .slice(0, -1)
    .map((before) => {
      offset += Buffer.byteLength(before);
      const candidates = [3, 2, 1].map((length) => body.subarray(offset, offset + length));
      const run = candidates.find((bytes) => bytes.toString() === REPLACEMENT)!;
      offset += run.length;
      return run;
    });
}

function decodeUtf16(bytes: Buffer, reorder: (data: Buffer) => Buffer): FileText {
  return {
    text: reorder(bytes).toString('utf16le', 2),
    hasStrayBytes: false,
    encode: async (edited) => reorder(Buffer.from(`\ufeff${edited}`, 'utf16le')),
  };
}

async function decodeWith(codec: Codec, bytes: Buffer): Promise<FileText> {
  const text = await codec.decode(bytes);
  return {
    text,
    hasStrayBytes: false,
    async encode(edited) {
      if (!bytes.equals(await codec.encode(text))) {
        throw new Error(`it holds bytes that would not survive saving as ${codec.name}`);
      }
      const encoded = Buffer.from(await codec.encode(edited));
      if ((await codec.decode(encoded)) === edited) return encoded;
      throw new Error(`its encoding, ${codec.name}, cannot hold the new text`);
    },
  };
}
