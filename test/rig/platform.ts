import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { scratch } from './support';

export const isWindows = process.platform === 'win32';

/** Declares tests of what Windows does not have: signals, mode bits and POSIX shells. */
export function posixOnly(declare) {
  if (!isWindows) declare();
}

export function describeOnPosix(title, declare) {
  posixOnly(() => describe(title, declare));
}

export function linuxOnly(declare) {
  if (process.platform === 'linux') declare();
}

/** The variables that put a child's home in this folder. */
export const homeAt = (folder) => ({ HOME: folder, USERPROFILE: folder });

/** A program that prints one line, whatever its arguments, and exits with `code`. */
export function programThatPrints(line, code = 0) {
  const file = path.join(scratch(), isWindows ? 'code.cmd' : 'code');
  const script = isWindows
    ? `@echo off\r\necho.${line}\r\nexit /b ${code}\r\n`
    : `#!/bin/sh\necho '${line}'\nexit ${code}\n`;
  fs.writeFileSync(file, script, { mode: 0o700 });
  return file;
}

/** Windows has no mode bits: the access rules of the folder above apply. */
export function assertMode(file, mode) {
  const { mode: actual } = fs.statSync(file);
  if (!isWindows) assert.equal(actual & 0o777, mode, file);
}
