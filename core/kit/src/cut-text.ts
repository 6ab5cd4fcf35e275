const isContinuation = (byte: number | undefined): boolean => ((byte ?? 0) & 0xc0) === 0x80;

/** At most `maxBytes` from the start of UTF-8 data, ending between characters. */
export function headOf(data: Buffer, maxBytes: number): Buffer {
  let end = Math.min(maxBytes, data.length);
  const earliest = Math.max(end - 3, 0);
  while (end > earliest && isContinuation(data[end])) end--;
  return data.subarray(0, end);
}

/** At most `maxBytes` from the end of UTF-8 data, starting between characters. */
export function tailOf(data: Buffer, maxBytes: number): Buffer {
  let start = Math.max(data.length - maxBytes, 0);
  const latest = start === 0 ? 0 : start + 3;
  while (start < latest && isContinuation(data[start])) start++;
  return data.subarray(start);
}

/** At most `count` UTF-16 units from the start, without half of a character. */
export function firstChars(text: string, count: number): string {
  return text.slice(0, Math.max(count, 0)).replace(/\p{Cs}$/u, '');
}

/** At most `count` UTF-16 units from the end, without half of a character. */
export function lastChars(text: string, count: number): string {
  return text.slice(Math.max(text.length - count, 0)).replace(/^\p{Cs}/u, '');
}

/** Keeps `maxBytes` of the text, half from each end, around a line that says what was cut. */
export function cutMiddle(
  text: string,
  maxBytes: number,
  marker: (cutBytes: number) => string = (bytes) => `[${bytes} bytes cut from the middle]`,
): string {
  const size = Buffer.byteLength(text);
  if (size <= maxBytes) return text;
  // A character takes at least a byte, so these slices hold enough without encoding it all.
  const half = Math.floor(maxBytes / 2);
  const head = headOf(Buffer.from(text.slice(0, half + 1)), half);
  const tail = tailOf(Buffer.from(text.slice(-half - 1)), half);
  return `${head.toString()}\n${marker(size - head.length - tail.length)}\n${tail.toString()}`;
}
