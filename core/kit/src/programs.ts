// Windows looks for a program in the working directory first, where a repository can put its own.
import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from './errors';

/** The full path of one of Windows' own programs, such as `cmd.exe`. */
export function systemProgram(name: string, env: NodeJS.ProcessEnv = process.env): string {
  return path.win32.join(variable(env, 'SystemRoot') ?? 'C:\\Windows', 'System32', name);
}

/** Whether the file can be started. */
export function isProgram(
  file: string,
  disk: Pick<typeof fs, 'accessSync' | 'statSync'> = fs,
): boolean {
  try {
    disk.accessSync(file, fs.constants.X_OK);
  } catch {
    return false;
  }
  try {
    return disk.statSync(file).isFile();
  } catch (error) {
    // What the Microsoft Store puts on PATH, such as pwsh.exe, is an alias that `stat` cannot follow.
    return errorCode(error) === 'EACCES';
  }
}

/** The first program of that name in an absolute folder of `PATH`. */
export function findOnPath(
  name: string,
  env: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
  exists: (file: string) => boolean = isProgram,
): string | undefined {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  const known = (variable(env, 'PATHEXT') ?? '.com;.exe;.bat;.cmd').toLowerCase().split(';');
  const hasEnd =
    platform !== 'win32' || known.some((end) => end && name.toLowerCase().endsWith(end));
  return (variable(env, 'PATH') ?? '')
    .split(paths.delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => paths.isAbsolute(folder))
    .flatMap((folder) =>
      (hasEnd ? [''] : known.filter(Boolean)).map((end) => paths.join(folder, name + end)),
    )
    .find((file) => exists(file));
}

/** What to start for a command. On Windows a bare name becomes a full path, even if nothing is there. */
export function programPath(command: string, env: NodeJS.ProcessEnv = process.env): string {
  if (process.platform !== 'win32' || /[/\\]/.test(command)) return command;
  return findOnPath(command, env) ?? systemProgram(command, env);
}

/** Whether Windows would find nothing at this path, with any of its endings. */
export function isMissing(file: string, env: NodeJS.ProcessEnv): boolean {
  const beside = { PATH: path.dirname(file), PATHEXT: variable(env, 'PATHEXT') };
  return !isProgram(file) && !findOnPath(path.basename(file), beside);
}

/** A copy of Windows' environment no longer ignores case. */
function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const key = Object.keys(env).find((each) => each.toUpperCase() === name.toUpperCase());
  return env[name] ?? (key && env[key]);
}
