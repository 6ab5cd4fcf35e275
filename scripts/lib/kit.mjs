// Compiles the kit for the npm package, where third parties import it as `vscode-mcp/kit`.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { root } from './extensions.js';

export function buildKit() {
  const folder = path.join(root, 'dist/kit');
  rmSync(folder, { recursive: true, force: true });
  const { config } = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  const source = path.join(root, 'core/kit/src');
  // Bundlers take the first, and drop what is not used. Node takes the second.
  for (const [name, form] of Object.entries({
    esm: { declaration: true },
    cjs: { module: ts.ModuleKind.CommonJS },
  })) {
    const output = { noEmit: false, noCheck: true, rootDir: source, outDir: `${folder}/${name}` };
    const program = ts.createProgram([`${source}/index.ts`], { ...options, ...output, ...form });
    if (program.emit(undefined, write).emitSkipped) throw new Error('The kit did not compile.');
  }
  write(`${folder}/package.json`, '{ "sideEffects": false }\n');
}

/** The workspace's name is not ours on npm, so nothing that we ship may import it. */
function write(file, text) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text.replaceAll('@vscode-mcp/api', 'vscode-mcp/api'));
}
