import { isUtf8 } from 'node:buffer';
import * as vscode from 'vscode';
import { hasUtf8Bom, type Codec } from '../text/file-text';

/** What VS Code 1.100 added. Earlier editors throw at its use. */
interface EncodingApi {
  decode(bytes: Uint8Array, options: { encoding: string }): Thenable<string>;
  encode(text: string, options: { encoding: string }): Thenable<Uint8Array>;
  openTextDocument(uri: vscode.Uri, options: { encoding: string }): Thenable<unknown>;
}

const [major = 0, minor = 0] = vscode.version.split('.').map(Number);
const encodingApi =
  major > 1 || minor >= 100 ? (vscode.workspace as unknown as EncodingApi) : undefined;

const UTF8_ALIAS = 'utf8-reloaded';

/**
 * There is no call to reload a document, but asking for another encoding does it, and never
 * discards unsaved edits. An unknown name means UTF-8, so the encoding stays what it was.
 * Files in other encodings wait for the editor's watcher.
 */
export async function forceReload(document: vscode.TextDocument, bytes: Buffer): Promise<void> {
  if (!encodingApi || encodingOf(document.uri, document) !== 'utf8') return;
  if (!isUtf8(bytes) || hasUtf8Bom(bytes)) return;
  try {
    await encodingApi.openTextDocument(document.uri, { encoding: UTF8_ALIAS });
  } catch {
    // The person has just begun to type in it, or the file is gone. The caller looks again.
  }
}

export function codecOf(uri: vscode.Uri, loaded?: vscode.TextDocument): Codec | undefined {
  const encoding = encodingApi && encodingOf(uri, loaded);
  if (!encodingApi || !encoding || encoding.startsWith('utf8')) return undefined;
  return {
    name: encoding,
    decode: (bytes) => encodingApi.decode(bytes, { encoding }),
    encode: (text) => encodingApi.encode(text, { encoding }),
  };
}

function encodingOf(uri: vscode.Uri, loaded?: vscode.TextDocument): string | undefined {
  const document = loaded as { encoding?: string } | undefined;
  const encoding =
    document?.encoding ?? vscode.workspace.getConfiguration('files', uri).get<string>('encoding');
  // It shows under its stand-in name while `forceReload` runs.
  return encoding === UTF8_ALIAS ? 'utf8' : encoding;
}
