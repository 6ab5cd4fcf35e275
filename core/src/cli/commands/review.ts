import { messageOf } from '@vscode-mcp/base';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { textOf, withClient, type ClientOptions } from '../client';
import { EXIT } from '../output';

/** Standard output carries only content, so that a script can redirect it. */
export async function review(
  file: string,
  proposed: string,
  options: ClientOptions & { editable?: boolean },
): Promise<void> {
  // Scripts write on exit code 0, so nothing but an acceptance may give it.
  process.exitCode = EXIT.error;
  const { editable = false } = options;
  const newContent = await readProposal(proposed);
  const input = { filePath: path.resolve(file), newContent, editable };
  const result = await withClient(options, (client) => client.callTool('openDiff', input));
  const { accepted, content, fileChanged, unsavedEdits } = result.structuredContent ?? {};
  if (result.isError || typeof accepted !== 'boolean') throw new Error(textOf(result));

  console.error(accepted ? 'Accepted.' : 'Rejected.');
  if (fileChanged) console.error(`${file} changed on disk while the diff was open.`);
  if (unsavedEdits) console.error(`${file} has unsaved changes in the editor.`);
  if (accepted && editable) await write(typeof content === 'string' ? content : newContent);
  process.exitCode = accepted ? EXIT.done : EXIT.failed;
}

async function readProposal(source: string): Promise<string> {
  try {
    const bytes = await (source === '-' ? buffer(process.stdin) : readFile(source));
    // The person must see exactly what will be written: no BOM dropped, no byte replaced.
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (error) {
    const advice = 'Give a UTF-8 text file, or - for standard input.';
    throw new Error(`Cannot read the proposal (${messageOf(error)}). ${advice}`, { cause: error });
  }
}

function write(content: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(content, (error) => (error ? reject(error) : resolve()));
  });
}
