// Which files import which. Where an import could mean several files it means all of them, for a
// file checked in vain costs less than one missed.
import { readFileSync } from 'node:fs';

/** An import and a file meet where they have a key in common. The file need not exist. */
export interface ImportRules {
  /** @param text One match of the syntax's `imports`. */
  ofImport(text: string, importer: string): string[];
  ofFile(file: string): string[];
}

/** Starts a key which shows that a file may depend on another, but not that it spells out its path. */
export const LOOSE = '~';
/** The key of an import that could lead to any file. */
export const ANYWHERE = `${LOOSE}*`;

export class ImportGraph {
  private readonly importers = new Map<string, Set<string>>();

  constructor(private readonly rules: ImportRules) {}

  add(importer: string, text: string): void {
    for (const key of this.rules.ofImport(text, importer)) {
      this.importers.set(key, (this.importers.get(key) ?? new Set<string>()).add(importer));
    }
  }

  /** The files whose imports would have to change if these moved. */
  importersOf(files: readonly string[]): string[] {
    return this.withKeys(this.keysOf(files).filter((key) => key[0] !== LOOSE));
  }

  /** Those too that import a package which holds one of these. */
  usersOf(files: readonly string[]): string[] {
    return this.withKeys(this.keysOf(files));
  }

  /** All that reach these files through any number of imports, the nearest first. */
  dependentsOf(files: readonly string[]): string[] {
    const reached = new Set(files);
    const followed = new Set<string>();
    for (const file of reached) {
      for (const key of this.keysOf([file])) {
        if (!followed.has(key)) this.importers.get(key)?.forEach((it) => reached.add(it));
        followed.add(key);
      }
    }
    return [...reached].slice(new Set(files).size);
  }

  private keysOf(files: readonly string[]): string[] {
    return [...new Set(files.flatMap((file) => [...this.rules.ofFile(file), ANYWHERE]))];
  }

  private withKeys(keys: readonly string[]): string[] {
    return [...new Set(keys.flatMap((key) => [...(this.importers.get(key) ?? [])]))];
  }
}

/** What an import names, between its quotes or angle brackets. */
export function quotedIn(text: string): string {
  return /["'`<]([^"'`<>]+)["'`>]\s*(\/\/)?$/.exec(text)?.[1] ?? '';
}

/** Empty where there is no such file. */
export function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

export function remembered<T>(find: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => (known.has(key) ? known : known.set(key, find(key))).get(key)!;
}
