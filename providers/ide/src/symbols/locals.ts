import * as vscode from 'vscode';
import type { OutlineEntry } from './outline';

const { SymbolKind: Kind } = vscode;
const FUNCTIONS = [Kind.Function, Kind.Method, Kind.Constructor];
const VALUES = [Kind.Variable, Kind.Constant, Kind.Property, Kind.Field];
/** What servers call a function with no name. At the top of a file, those are its tests. */
const NAMELESS = /\) callback$|^<\w+>$/;

/** Leaves out what a function, or a value, holds: all but the functions and types with a name. */
export function withoutLocals(outline: readonly OutlineEntry[]): OutlineEntry[] {
  const around: { entry: OutlineEntry; isKept: boolean }[] = [];
  return outline.filter((entry) => {
    around.length = entry.parents.length;
    const parent = around.at(-1);
    const isKept = !parent || (parent.isKept && !isLocal(entry, parent.entry));
    around.push({ entry, isKept });
    return isKept;
  });
}

function isLocal({ kind, name }: OutlineEntry, parent: OutlineEntry): boolean {
  if (![...FUNCTIONS, ...VALUES].includes(parent.kind)) return false;
  return VALUES.includes(kind) || (NAMELESS.test(name) && !NAMELESS.test(parent.name));
}
