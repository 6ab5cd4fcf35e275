import { parse as parseJson } from 'jsonc-parser';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { textOf } from '../import-graph';

interface Configuration {
  readonly typeCheckingMode?: string;
  readonly extends?: string;
}

const MAX_EXTENDS = 10;

/** The folder's configuration file for pyright, which overrules the editor's settings, if it has one. */
export function configuredMode(folder: string): { file: string; mode?: string } | undefined {
  for (const name of ['pyrightconfig.json', 'pyproject.toml']) {
    let file = path.join(folder, name);
    let found = read(file);
    if (!found) continue;
    for (let n = 0; n < MAX_EXTENDS && found?.extends && !found.typeCheckingMode; n++) {
      file = path.resolve(path.dirname(file), String(found.extends));
      found = read(file);
    }
    return { file, mode: found?.typeCheckingMode };
  }
  return undefined;
}

function read(file: string): Configuration | undefined {
  if (!file.endsWith('.toml')) return parseJson(textOf(file)) as Configuration | undefined;
  try {
    const { tool } = parseToml(textOf(file)) as { tool?: Record<string, Configuration> };
    return tool?.basedpyright ?? tool?.pyright;
  } catch {
    // The server cannot read it either.
    return undefined;
  }
}
