import { existsSync } from 'node:fs';
import path from 'node:path';
import { remembered, type ImportRules } from '../import-graph';

/** A key is a module's path with no ending, or the dotted name by which a search path finds it. */
export function moduleRules(folders: readonly string[]): ImportRules {
  const isPackage = remembered(
    (folder) => !folders.includes(folder) && existsSync(path.join(folder, '__init__.py')),
  );
  return {
    ofImport(text, importer) {
      const flat = text.replace(/[\s\\()]+/g, ' ');
      const [, dots = '', from, list = ''] =
        /^(?:from ?(\.*) ?([^ ]*?) ?)?\bimport\b(.*)/.exec(flat) ?? [];
      const names = list.split(',').map((each) => each.trim().split(' ')[0]!.split('.'));
      const base = from ? from.split('.') : [];
      // `import a.b` binds `a` too. In `from a import b`, `b` may be a module.
      const modules =
        from === undefined
          ? names.flatMap((parts) => parts.map((_, at) => parts.slice(0, at + 1)))
          : [base, ...names.map((parts) => [...base, ...parts])];
      const start = path.join(importer, ...Array.from(dots || '.', () => '..'));
      // A script also finds the modules beside it.
      return modules.flatMap((parts) => [
        path.join(start, parts.join('/')),
        ...(dots ? [] : [parts.join('.')]),
      ]);
    },
    ofFile(file) {
      const { dir, name } = path.parse(file);
      const own = name === '__init__' ? dir : path.join(dir, name);
      const keys = [own];
      // Any folder that is no package may be on the search path.
      for (let root = path.dirname(own); ; root = path.dirname(root)) {
        if (!isPackage(root)) keys.push(path.relative(root, own).replaceAll(path.sep, '.'));
        if (folders.includes(root) || root === path.dirname(root)) return keys;
      }
    },
  };
}
