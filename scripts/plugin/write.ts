// `npm run plugin` writes the plugin's manifests.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { MANIFESTS } from './manifests';

async function write(filepath: string, value: object): Promise<void> {
  const options = { ...(await resolveConfig(filepath)), filepath };
  mkdirSync(path.dirname(filepath), { recursive: true });
  writeFileSync(filepath, await format(JSON.stringify(value, undefined, 2), options));
}

for (const [file, value] of Object.entries(MANIFESTS))
  void write(path.resolve(__dirname, '../..', file), value);
