import { errorCode, isObject, lineAndColumn } from '@vscode-mcp/base';
import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { isUtf8 } from 'node:buffer';
import type { Stats } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import type { JsonObject } from '../json';

export const MAX_FILE_BYTES = 1024 * 1024;
export const MAX_SERVERS = 100;

/** The editor's own format calls it `servers`. Where both have a name, the later key wins. */
const SERVER_KEYS = ['servers', 'mcpServers'];

export interface ConfigFile {
  /** Unchecked entries by name. Numbers are kept as the text that was typed. */
  readonly servers: JsonObject;
  /** Unchecked. */
  readonly inputs?: readonly unknown[];
  readonly warnings: readonly string[];
}

/**
 * A missing file has no servers.
 * @throws If it is broken, with a message that reads on from the file's name.
 */
export async function readConfigFile(file: string): Promise<ConfigFile> {
  const stats = await stat(file).catch((error: unknown) => {
    if (!['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) throw error;
  });
  if (!stats) return { servers: {}, warnings: [] };
  assertReadable(stats);
  return parseConfigFile(await readFile(file));
}

export function assertReadable(stats: Stats): void {
  // Reading a link to a pipe or a device would never end.
  if (!stats.isFile()) throw new Error('it is not a regular file.');
  if (stats.size > MAX_FILE_BYTES) throw new Error('it is over the limit of 1 MiB.');
}

export function parseConfigFile(bytes: Buffer): ConfigFile {
  try {
    return parseText(decode(bytes));
  } catch (error) {
    throw error instanceof RangeError ? new Error('it is nested too deeply.') : error;
  }
}

function parseText(text: string): ConfigFile {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new Error(at(text, errors[0].offset, inWords(errors[0], text)));
  if (!root) return { servers: {}, warnings: [] };

  const warnings: string[] = [];
  const content = toValue(root, text, warnings);
  const expected = 'expected { "mcpServers": { "<name>": { ... } } }';
  if (!isObject(content)) throw new Error(at(text, root.offset, expected));

  // Servers under a misspelt key, or under none, must not pass for an empty file.
  const hasServerKey = SERVER_KEYS.some((key) => key in content);
  const misplaced = root.children!.find((property) => {
    const [key, value] = property.children as [Node, Node];
    if (!SERVER_KEYS.includes(key.value)) return !hasServerKey && value.type === 'object';
    return value.type !== 'object' && value.type !== 'null';
  });
  if (misplaced) throw new Error(at(text, misplaced.offset, expected));

  const entries = SERVER_KEYS.flatMap((key) => Object.entries(content[key] ?? {}));
  if (entries.length > MAX_SERVERS) throw new Error(`it has over ${MAX_SERVERS} servers.`);
  const inputs = Array.isArray(content.inputs) ? content.inputs : undefined;
  return { servers: Object.fromEntries(entries), inputs, warnings };
}

export function decode(bytes: Buffer): string {
  // JSON starts with an ASCII character, so UTF-16 shows even with no byte-order mark.
  const [first, second] = bytes;
  if (first === 0xff || second === 0) return new TextDecoder('utf-16le').decode(bytes);
  if (first === 0xfe || first === 0) return new TextDecoder('utf-16be').decode(bytes);
  const text = new TextDecoder().decode(bytes);
  if (isUtf8(bytes)) return text;
  throw new Error(at(text, text.indexOf('\ufffd'), 'this is not UTF-8; save the file as UTF-8'));
}

function toValue(node: Node, text: string, warnings: string[]): unknown {
  // As a number, a version 1.10 would become 1.1, and a long id would lose its last digits.
  if (node.type === 'number') return text.slice(node.offset, node.offset + node.length);
  if (node.type === 'array') return node.children!.map((item) => toValue(item, text, warnings));
  if (node.type !== 'object') return node.value;

  const fields = new Map<string, unknown>();
  for (const property of node.children!) {
    const [key, value] = property.children as [Node, Node];
    if (fields.has(key.value) && warnings.length === 0) {
      warnings.push(at(text, key.offset, `"${key.value}" is repeated, and the last one counts`));
    }
    fields.set(key.value, toValue(value, text, warnings));
  }
  return Object.fromEntries(fields);
}

function at(text: string, offset: number, problem: string): string {
  const { line, column } = lineAndColumn(text, offset);
  return `line ${line}, column ${column}: ${problem}.`;
}

function inWords({ error, offset, length }: ParseError, text: string): string {
  const words = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  if (words === 'invalid symbol') {
    return `${text.slice(offset, offset + Math.min(length, 20))} is not JSON; text goes in double quotes`;
  }
  return words === 'invalid escape character' ? `${words}; write a backslash twice` : words;
}
