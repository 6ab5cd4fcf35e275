// An ESLint rule: no circle of imports between files, or between the folders of a package.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

const graphs = new Map();

/** An import joins the two entries, files or folders, of the deepest folder that holds both ends. */
function edgeOf(file, specifier) {
  const target = path.resolve(path.dirname(file), specifier);
  const ends = [
    file.replace(/\.ts$/, ''),
    fs.existsSync(`${target}.ts`) ? target : `${target}/index`,
  ];
  const [from, to] = ends.map((end) => path.normalize(end).split(path.sep));
  const depth = from.findIndex((part, at) => part !== to[at]) + 1;
  const entry = (parts) =>
    parts.slice(0, depth).join(path.sep) + (parts.length === depth ? '.ts' : '');
  return [entry(from), entry(to)];
}

function graphOf(source) {
  if (graphs.has(source)) return graphs.get(source);
  const graph = new Map();
  for (const name of fs.readdirSync(source, { recursive: true })) {
    if (!name.endsWith('.ts')) continue;
    const file = path.join(source, name);
    for (const { fileName } of ts.preProcessFile(fs.readFileSync(file, 'utf8')).importedFiles) {
      if (!fileName.startsWith('.')) continue;
      const [from, to] = edgeOf(file, fileName);
      graph.set(from, [...(graph.get(from) ?? []), to]);
    }
  }
  // An editor keeps ESLint loaded while the files change.
  setTimeout(() => graphs.delete(source), 5000).unref();
  return graphs.set(source, graph).get(source);
}

function wayBetween(graph, start, end) {
  const ways = new Map([[start, [start]]]);
  for (const [entry, way] of ways)
    for (const next of graph.get(entry) ?? []) if (!ways.has(next)) ways.set(next, [...way, next]);
  return ways.get(end);
}

export const noCircles = {
  create(context) {
    const { filename } = context;
    const source = /^.*[/\\]src(?=[/\\])/.exec(filename)?.[0];
    const check = (node) => {
      if (!source || !node.source?.value?.startsWith('.')) return;
      const [from, to] = edgeOf(filename, node.source.value);
      const way = wayBetween(graphOf(source), to, from)?.map((each) => path.relative(source, each));
      if (way)
        context.report({
          node,
          message: `This closes a circle: ${[way.at(-1), ...way].join(' > ')}.`,
        });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
