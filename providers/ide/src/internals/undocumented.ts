// Small facts about the editor that its API does not promise.
import { messageOf } from '@vscode-mcp/base';
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';

/** The editor keeps 50 documents loaded for extensions, and drops the oldest. */
export const LOADS_AT_ONCE = 20;
/** The option of `vscode.openWith` that leaves the person's tab in front. */
export const IN_BACKGROUND = { background: true };
/** Sequels to an edit that only count its use, or that hand over to a person, as by a rename box. */
export const NEEDLESS_SEQUELS = /^(_typescript\.|editor\.action\.|workbench\.)/;

export function reasonForFailedLoad(error: unknown): string {
  return messageOf(error).replace(/^.*Detail: /s, '');
}

export function isUnknownCommand(error: unknown, command: string): boolean {
  return messageOf(error) === `command '${command}' not found`;
}

export function isEditorsOwn({ id, packageJSON }: vscode.Extension<unknown>): boolean {
  return Boolean((packageJSON as { isBuiltin?: boolean }).isBuiltin) && /^(ms-)?vscode\./.test(id);
}

/** It stays the same object, because others know their breakpoints by identity. */
export function moveBreakpoint(breakpoint: vscode.Breakpoint, location: vscode.Location): void {
  vscode.debug.removeBreakpoints([breakpoint]);
  vscode.debug.addBreakpoints([Object.assign(breakpoint, { location })]);
}

/** The editor's own copy, wherever its version keeps it; failing that, the one on the PATH. */
export function findRipgrep(): string {
  const name = process.platform === 'win32' ? 'rg.exe' : 'rg';
  const folders = ['ripgrep/bin', `ripgrep-universal/bin/${process.platform}-${process.arch}`];
  const candidates = ['node_modules', 'node_modules.asar.unpacked'].flatMap((modules) =>
    folders.map((folder) => path.join(vscode.env.appRoot, modules, '@vscode', folder, name)),
  );
  return candidates.find(existsSync) ?? name;
}
