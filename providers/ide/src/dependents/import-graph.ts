// Which files import which, told from the text alone. Where an import could mean several files it
// means all of them, for a file checked in vain costs less than one missed.
import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { packageOf } from '../languages/typescript/built-types';

/** An import and a file meet where they have a key in common. */
interface Keys {
  ofImport(text: string, importer: string): string[];
  ofFile(file: string): string[];
}

/** Such keys show that a file may depend on another, but not that it spells out its path. */
const LOOSE = '~';
const ALIAS = 'alias ';

export class ImportGraph {
  private readonly importers = new Map<string, Set<string>>();
  private readonly keys: Keys;
  /** Files with an import that leads nowhere that is known, and so could lead anywhere. */
  private readonly unbound = new Set<string>();

  constructor(family: string) {
    this.keys = KEYS[family]!();
  }

  add(importer: string, text: string): void {
    for (const key of this.keys.ofImport(text, importer)) {
      this.importers.set(key, (this.importers.get(key) ?? new Set<string>()).add(importer));
    }
  }

  get hasAliases(): boolean {
    return [...this.importers.keys()].some((key) => key.startsWith(ALIAS));
  }

  /** Finds the aliases that end in the name of none of these files. */
  bindAliases(files: readonly string[]): void {
    const known = new Set(files.flatMap((file) => this.keys.ofFile(file)));
    for (const [key, importers] of this.importers) {
      if (key.startsWith(ALIAS) && !known.has(key)) importers.forEach((it) => this.unbound.add(it));
    }
  }

  /** The files whose imports would have to change if these moved. */
  importersOf(files: readonly string[]): string[] {
    const keys = files.flatMap((file) => this.keys.ofFile(file)).filter((key) => key[0] !== LOOSE);
    return [...new Set(keys.flatMap((key) => [...(this.importers.get(key) ?? [])]))];
  }

  /** All that reach these files through any number of imports, the nearest first. */
  dependentsOf(files: readonly string[]): string[] {
    const reached = new Set(files);
    const followed = new Set<string>();
    const follow = (): void => {
      for (const file of reached) {
        for (const key of this.keys.ofFile(file)) {
          if (!followed.has(key)) this.importers.get(key)?.forEach((it) => reached.add(it));
          followed.add(key);
        }
      }
    };
    follow();
    if (this.unbound.size > 0) {
      this.unbound.forEach((file) => reached.add(file));
      follow();
    }
    return [...reached].slice(new Set(files).size);
  }
}

const KEYS: Record<string, () => Keys> = {
  typescript() {
    const packageName = remembered((folder) => {
      const root = packageOf(path.join(folder, 'file'));
      return root && /"name"\s*:\s*"([^"]+)"/.exec(textOf(path.join(root, 'package.json')))?.[1];
    });
    const isInstalled: (place: string) => boolean = remembered((place) => {
      const [folder, name] = place.split('\0') as [string, string];
      const has = (it: string): boolean => existsSync(path.join(folder, 'node_modules', it));
      if (has(name) || has(`@types/${name}`)) return true;
      return path.dirname(folder) !== folder && isInstalled(`${path.dirname(folder)}\0${name}`);
    });
    const moduleOf = (file: string): string =>
      file.replace(/(\.d)?\.[cm]?[jt]sx?$/, '').replace(/[\\/]index$|[\\/]$/, '');
    return {
      ofImport(text, importer) {
        const specifier = quotedIn(text);
        const folder = path.dirname(importer);
        if (/^\.\.?($|\/)/.test(specifier) || text.startsWith('<')) {
          return [moduleOf(path.resolve(folder, specifier))];
        }
        if (isBuiltin(specifier) || /^\w+:/.test(specifier)) return [];
        const name = /^(@[^/]+\/)?[^/]*/.exec(specifier)![0];
        if (isInstalled(`${folder}\0${name}`)) return [LOOSE + name];
        const last = path.basename(moduleOf(specifier)).replace(/^[@~#]/, '');
        // Styles and pictures hold no types.
        return /\.(s?css|less|svg|png|jpe?g|webp)\b/.test(last) ? [] : [LOOSE + name, ALIAS + last];
      },
      ofFile(file) {
        const name = packageName(path.dirname(file));
        const own = moduleOf(file);
        return [own, ALIAS + path.basename(own), ...(name ? [LOOSE + name] : [])];
      },
    };
  },

  c: () => ({
    ofImport: (text) => [path.basename(quotedIn(text))],
    ofFile: (file) => [path.basename(file)],
  }),

  go() {
    const importPathOf: (folder: string) => string = remembered((folder) => {
      const declared = /^module\s+"?([^\s"]+)/m.exec(textOf(path.join(folder, 'go.mod')))?.[1];
      const parent = path.dirname(folder);
      return (
        declared ?? (parent === folder ? '' : `${importPathOf(parent)}/${path.basename(folder)}`)
      );
    });
    return {
      ofImport: (text) => [quotedIn(text)],
      ofFile: (file) => [importPathOf(path.dirname(file))],
    };
  },

  python: () => ({
    ofImport(text, importer) {
      const names: string[] = text.match(/[\p{ID_Continue}]+/gu) ?? [];
      const dots = /^\s*from\s+(\.+)\s/.exec(text)?.[1];
      if (dots) names.push(path.basename(path.join(importer, ...Array.from(dots, () => '..'))));
      // The names on the lines that follow may be modules of that package.
      return /[(\\]/.test(text) ? [...names, ...names.map((name) => LOOSE + name)] : names;
    },
    ofFile(file) {
      const { dir, name } = path.parse(file);
      return [name === '__init__' ? path.basename(dir) : name, LOOSE + path.basename(dir)];
    },
  }),
};

function quotedIn(text: string): string {
  return /["'<]([^"'<>]+)["'>]\s*(\/\/)?$/.exec(text)?.[1] ?? '';
}

function textOf(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

function remembered<T>(find: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => (known.has(key) ? known : known.set(key, find(key))).get(key)!;
}
