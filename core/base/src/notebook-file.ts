import { readFile } from 'node:fs/promises';

interface StoredNotebook {
  readonly cells: readonly { source?: string | string[] }[];
}

/**
 * Gives a check that the cells which an editor holds are those on disk. Only Jupyter's format is
 * known, so any other passes, as does a file with no cells, which the editor gives one.
 * @param name The file, as an error should call it.
 * @throws If the file is not a valid notebook.
 */
export async function cellsOnDisk(
  file: string,
  name: string,
): Promise<(sources: readonly string[]) => boolean> {
  const text = /\.ipynb$/i.test(file) ? new TextDecoder().decode(await readFile(file)) : '';
  try {
    const { cells } = (text.trim() ? JSON.parse(text) : { cells: [] }) as StoredNotebook;
    const stored = joined(cells.map(({ source = '' }) => [source].flat().join('')));
    return (sources) => cells.length === 0 || joined(sources) === stored;
  } catch (cause) {
    const why = cause instanceof SyntaxError ? cause.message : 'it has no list of cells';
    throw new Error(`${name} is not a valid notebook: ${why}. Mend it as text.`, { cause });
  }
}

function joined(sources: readonly string[]): string {
  return sources.join('\0').replace(/\r\n?/g, '\n');
}
