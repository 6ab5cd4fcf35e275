// The judges. `errors(folder)` runs one, and gives `{ file, line, message }` with relative paths.
// One that `isExact` shares its engine with the editor's server, so the two must agree on each line.
// `otherBuild` matches the errors that the server finds for another system than the checker builds for.
// One that `stopsEarly` says nothing of what lies behind the first package or phase that fails.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { goTools, rustAnalyzer, vueTools } from '../../../scripts/lib/programs';
import { root } from '../../rig/support';

/** A checker that fails without an error that we can read has judged nothing. */
async function run(folder, words, parse, env = {}) {
  const [command, ...args] = words;
  const child = spawn(command, args, { cwd: folder, env: { ...process.env, ...env } });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  const errors = parse(stdout, stderr).map(({ file, line, ...rest }) => ({
    file: path.relative(folder, path.resolve(folder, file)),
    line: Number(line),
    ...rest,
  }));
  if (code !== 0 && errors.length === 0) throw new Error(`${command} failed:\n${stdout}${stderr}`);
  return errors;
}

const matching = (pattern) => (stdout, stderr) =>
  [...(stdout + stderr).matchAll(pattern)].map(({ groups }) => ({ ...groups }));
const TSC_LINE = /^(?<file>\S.*?)\((?<line>\d+),\d+\): error TS\d+: (?<message>.*)/gm;
const likeTsc = (name, script) => ({
  name: `${name} --noEmit`,
  isExact: true,
  errors: (folder) =>
    run(folder, [process.execPath, script(), '--noEmit', '--pretty', 'false'], matching(TSC_LINE)),
});

export const tsc = likeTsc('tsc', () => path.join(root, 'node_modules/typescript/bin/tsc'));

export const vueTsc = likeTsc('vue-tsc', () => path.join(vueTools().bin, 'vue-tsc'));

export const pyright = {
  name: 'pyright',
  isExact: true,
  errors: (folder) =>
    run(folder, [process.execPath, require.resolve('pyright/index.js'), '--outputjson'], (stdout) =>
      JSON.parse(stdout)
        .generalDiagnostics.filter(({ severity }) => severity === 'error')
        .map(({ file, range, message }) => ({ file, line: range.start.line + 1, message })),
    ),
};

/** `go build` leaves out the tests, and `go vet` stops at a package's first error. */
export const goBuild = {
  name: 'go build',
  otherBuild: / \[\w+,\w+\] \(compiler/,
  stopsEarly: true,
  isIncremental: true,
  errors(folder) {
    const { go, env } = goTools();
    const line = /^(?<file>\S+\.go):(?<line>\d+):\d+: (?<message>.*)/gm;
    return run(folder, [go, 'build', '-gcflags=-e', './...'], matching(line), env);
  },
};

export const cargoCheck = {
  name: 'cargo check',
  stopsEarly: true,
  isIncremental: true,
  errors(folder) {
    const command = [
      'cargo',
      'check',
      '--workspace',
      '--all-targets',
      '--keep-going',
      '--message-format=short',
    ];
    const line = /^(?<file>\S+\.rs):(?<line>\d+):\d+: error\S*: (?<message>.*)/gm;
    return run(folder, command, matching(line), {
      PATH: rustAnalyzer().env.PATH,
      CARGO_NET_OFFLINE: 'true',
    });
  },
};

/** Each file of compile_commands.json in turn. An error in a header is put where clangd puts it: in `unit`. */
export const cc = {
  name: 'cc -fsyntax-only',
  stopsEarly: true,
  async errors(folder) {
    const line = /^(?<file>\S+):(?<line>\d+):\d+: (?:fatal )?error: (?<message>.*)/gm;
    const units = JSON.parse(fs.readFileSync(path.join(folder, 'compile_commands.json'), 'utf8'));
    const errors = [];
    for (const { file: unit, arguments: command } of units) {
      if (!fs.existsSync(path.join(folder, unit))) continue;
      const found = await run(folder, [...command, '-fsyntax-only'], matching(line));
      errors.push(...found.map((error) => ({ ...error, unit })));
    }
    return errors;
  },
};
