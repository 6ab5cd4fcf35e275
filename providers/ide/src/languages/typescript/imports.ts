// Resolves imports as the compiler does, but to every file that one could mean, there or not.
import { createPathsMatcher, parseTsconfig, type TsConfigJsonResolved } from 'get-tsconfig';
import { existsSync, readdirSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { ANYWHERE, LOOSE, quotedIn, remembered, textOf, type ImportRules } from '../import-graph';
import { packageOf } from './built-types';

export const PROJECT_FILE = /(^|[\\/])[jt]sconfig[^\\/]*\.json$/;

/** Starts the key of an alias that only a bundler knows, and that is told by its last name. */
const ALIAS = 'alias ';
/** Styles and pictures hold no types. */
const ASSET = /\.(s?css|less|svg|png|jpe?g|webp)\b/;

interface Project {
  /** Where `paths` and `baseUrl` lead. */
  readonly match: (specifier: string) => string[];
  readonly aliases: readonly string[];
  readonly rootDirs: readonly string[];
  /** It cannot be read, as when it extends a file that a build has yet to write. */
  readonly isUnknown?: boolean;
}

export function moduleRules(): ImportRules {
  const packageRoot = remembered((folder) => packageOf(path.join(folder, 'file')));
  const packageName = remembered(
    (root) => /"name"\s*:\s*"([^"]+)"/.exec(textOf(path.join(root, 'package.json')))?.[1],
  );
  const isInstalled: (place: string) => boolean = remembered((place) => {
    const [folder, name] = place.split('\0') as [string, string];
    const has = (it: string): boolean => existsSync(path.join(folder, 'node_modules', it));
    if (has(name) || has(`@types/${name}`)) return true;
    return path.dirname(folder) !== folder && isInstalled(`${path.dirname(folder)}\0${name}`);
  });
  // Any project above a file may include it, and so may any that one of those refers to.
  const projectsAt: (folder: string) => Project[] = remembered((folder) => [
    ...projectsIn(folder),
    ...(path.dirname(folder) === folder ? [] : projectsAt(path.dirname(folder))),
  ]);

  const resolve = remembered((place) => {
    const [folder, specifier] = place.split('\0') as [string, string];
    const projects = projectsAt(folder);
    if (/^\.\.?($|\/)/.test(specifier)) {
      const target = path.resolve(folder, specifier);
      const keys = [target, ...projects.flatMap((it) => twinsOf(target, it))].map(moduleOf);
      // A folder's package.json can name any file in it.
      return [...keys, LOOSE + target];
    }
    if (/^\w+:/.test(specifier) || ASSET.test(specifier)) return [];
    const mapped = projects.flatMap(({ match }) => match(specifier)).map((it) => path.resolve(it));
    const keys = mapped.flatMap((target) => [moduleOf(target), LOOSE + target]);
    if (isBuiltin(specifier)) return keys;
    const name = /^(@[^/]+\/)?[^/]*/.exec(specifier)![0];
    if (isInstalled(`${folder}\0${name}`)) return [...keys, LOOSE + name];
    if (projects.some(({ aliases }) => aliases.some((it) => fits(specifier, it)))) return keys;
    return [
      ...keys,
      LOOSE + (specifier[0] === '#' ? packageRoot(folder) : name),
      ALIAS + path.basename(moduleOf(specifier)).replace(/^[@~#$]/, ''),
      ...(projects.some(({ isUnknown }) => isUnknown) ? [ANYWHERE] : []),
    ];
  });

  return {
    ofImport(text, importer) {
      const specifier = quotedIn(text).replace(/\?.*/, '');
      const isPath = text.startsWith('<') && specifier[0] !== '.';
      return resolve(`${path.dirname(importer)}\0${isPath ? './' : ''}${specifier}`);
    },
    ofFile(file) {
      const root = packageRoot(path.dirname(file));
      const name = root && packageName(root);
      const own = moduleOf(file);
      const around = [root, name].flatMap((it) => (it ? LOOSE + it : []));
      return [own, ALIAS + path.basename(own), ...around];
    },
  };
}

function moduleOf(file: string): string {
  return file.replace(/(\.d)?\.[cm]?[jt]sx?$/, '').replace(/[\\/]index$|[\\/]$/, '');
}

function fits(specifier: string, pattern: string): boolean {
  const [start, end] = pattern.split('*') as [string, string?];
  if (end === undefined) return specifier === start;
  return start !== '' && specifier.startsWith(start) && specifier.endsWith(end);
}

/** `rootDirs` lays several folders over each other. */
function twinsOf(target: string, { rootDirs }: Project): string[] {
  return rootDirs
    .filter((root) => target.startsWith(root + path.sep))
    .flatMap((root) => rootDirs.map((other) => other + target.slice(root.length)));
}

function projectsIn(folder: string): Project[] {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch {
    return [];
  }
  const files = new Set(
    names.filter((it) => PROJECT_FILE.test(it)).map((it) => path.join(folder, it)),
  );
  const projects: Project[] = [];
  for (const file of files) {
    try {
      const config = parseTsconfig(file);
      projects.push(projectOf(file, config));
      for (const reference of config.references ?? []) {
        const other = path.resolve(path.dirname(file), reference.path);
        if (other.endsWith('.json') && existsSync(other)) files.add(other);
      }
    } catch {
      projects.push({ match: () => [], aliases: [], rootDirs: [], isUnknown: true });
    }
  }
  return projects;
}

function projectOf(file: string, config: TsConfigJsonResolved): Project {
  const { paths = {}, rootDirs = [] } = config.compilerOptions ?? {};
  return {
    match: createPathsMatcher({ path: file, config }) ?? (() => []),
    aliases: Object.keys(paths),
    rootDirs: rootDirs.map((root) => path.resolve(path.dirname(file), root)),
  };
}
