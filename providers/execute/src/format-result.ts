import { cutNotice, endLine, type OutputBuffer } from '@vscode-mcp/base';
import { isUtf8 } from 'node:buffer';
import { constants } from 'node:os';
import type { CommandResult } from './run-command';

interface Limits {
  readonly maxOutputBytes: number;
  readonly timeoutMs: number;
}

/** The text that an agent reads: stdout, stderr, and how the command ended. */
export function formatResult(
  { stdout, stderr, end }: CommandResult,
  { maxOutputBytes, timeoutMs }: Limits,
): string {
  // Each stream gets half, and whatever the other leaves.
  const stderrShare = Math.min(
    stderr.totalBytes,
    Math.max(maxOutputBytes - stdout.totalBytes, Math.floor(maxOutputBytes / 2)),
  );
  return [
    formatStream(stdout, maxOutputBytes - stderrShare),
    stderr.totalBytes > 0 ? `--- stderr ---\n${formatStream(stderr, stderrShare)}` : '',
    formatEnd(end, timeoutMs),
  ].join('');
}

/** Empty, or whole lines. */
function formatStream(stream: OutputBuffer, maxBytes: number): string {
  const { head, tail } = stream.read(maxBytes);
  const parts = tail ? [head, tail] : [head];
  if (parts.some(isBinary)) {
    return `[binary output: ${stream.totalBytes} bytes, not shown. Redirect it to a file, or pipe it through base64 or od.]\n`;
  }
  const cutBytes = stream.totalBytes - head.length - (tail?.length ?? 0);
  const notice = cutNotice(cutBytes, 'Use terminal_run to see more.');
  const text = parts.map((part) => endLine(part.toString())).join(`${notice}\n`);
  return parts.every((part) => isUtf8(part))
    ? text
    : `${text}[not valid UTF-8: each � stands for unreadable bytes]\n`;
}

function isBinary(data: Buffer): boolean {
  if (data.includes(0)) return true;
  if (isUtf8(data)) return false;
  // Text in an older encoding has few control characters; compressed data has many.
  const sample = data.subarray(0, 8192);
  const controls = sample.filter((byte) => byte < 7 || (byte > 13 && byte < 32 && byte !== 27));
  return controls.length > sample.length / 50;
}

function formatEnd(end: CommandResult['end'], timeoutMs: number): string {
  if (end === 'timeout') {
    return `[STILL RUNNING — timed out after ${timeoutMs / 1000}s, process killed, no exit code.]`;
  }
  if (end.signal === null) return `[exit code: ${end.code}]`;
  // The code is the one that a shell would report.
  return `[killed by signal ${end.signal}]\n[exit code: ${128 + constants.signals[end.signal]}]`;
}
