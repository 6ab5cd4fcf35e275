import type fc from 'fast-check';
import fs from 'node:fs';
import path from 'node:path';

const folder = path.join(__dirname, 'parsers');

export const PARSERS = fs.readdirSync(folder).map((file) => path.basename(file, '.ts'));

/** What must hold for any input, by a sentence that says it. */
export function propertiesOf(parser: string): [string, fc.IRawProperty<unknown[]>][] {
  return Object.entries(require(path.join(folder, parser)).default);
}
