import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { codeServer } from '../../scripts/lib/programs';
import { scratch } from './support';

/** An empty profile of the real editor's command line, which `env` puts first on PATH as `code`. */
export function emptyProfile() {
  const { node, entry } = codeServer();
  const home = scratch(
    { 'bin/code': `#!/bin/sh\nexec "${node}" "${entry}" "$@"\n` },
    'home of Ann',
  );
  const command = path.join(home, 'bin/code');
  fs.chmodSync(command, 0o700);
  const env = { HOME: home, PATH: `${home}/bin:${process.env.PATH}`, EXTENSIONS_GALLERY: '{}' };
  const flags = ['--user-data-dir', `${home}/data`, '--extensions-dir', `${home}/extensions`];
  const installed = () =>
    execFileSync(command, [...flags, '--list-extensions'], { env, encoding: 'utf8' })
      .match(/(?<=^vscode-mcp\.).*/gm)
      ?.sort() ?? [];
  return { command, env, flags, installed };
}
