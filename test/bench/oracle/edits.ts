// Seeded edits for any project. They know each language's grammar a little, and no project at all.
import ts from 'typescript';
import { seededRandom } from '../../soak/random';

export const KINDS = [
  'add a parameter',
  'change a return type',
  'remove an export',
  'rename an export',
  'delete a file',
  'change a comment',
];

const splice = (text, start, end, added) => text.slice(0, start) + added + text.slice(end);
const word = (name) => new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`, 'g');

/** Untyped, for the reader asks any statement for what only some have. */
const statementsOf = (text) =>
  Object(ts.createSourceFile('a.ts', text, ts.ScriptTarget.Latest, true)).statements;

/**
 * Each reader lists what a file offers to others: `{ name, parameter, result, remove }`, of which the
 * last three, where they apply, give the file's new text. Where it can be, the file itself stays valid.
 */
function typescript(text) {
  const found = [];
  const has = (node, kind) => node.modifiers?.find((modifier) => modifier.kind === kind);
  const signature = ({ parameters, type = undefined, body = undefined, ...node }) => ({
    parameter: () => splice(text, parameters.pos, parameters.pos, '_added: symbol, '),
    result:
      type && !ts.isTypePredicateNode(type) && !has(node, ts.SyntaxKind.AsyncKeyword)
        ? () => splice(text, type.getStart(), type.end, `(${type.getText()}) | undefined`)
        : !type &&
          ts.isBlock(body) &&
          (() =>
            splice(
              text,
              body.getStart(),
              body.getStart() + 1,
              '{\nif (Date.now() < 0) return Symbol();',
            )),
  });
  for (const node of statementsOf(text)) {
    const exported = has(node, ts.SyntaxKind.ExportKeyword);
    const declared = node.declarationList?.declarations[0] ?? node;
    if (!exported || has(node, ts.SyntaxKind.DefaultKeyword) || !declared.name?.text) continue;
    const callable = declared.initializer ?? declared;
    found.push({
      name: declared.name.text,
      remove: () => splice(text, exported.getStart(), exported.end + 1, ''),
      ...(callable.parameters && callable.body && signature(callable)),
    });
    for (const member of node.members ?? [])
      if (
        ts.isMethodDeclaration(member) &&
        member.body &&
        !has(member, ts.SyntaxKind.PrivateKeyword)
      )
        found.push({ name: member.name.getText(), ...signature(member) });
  }
  return found;
}

/** For patterns with the groups `name` and, in a function, `parameters` and `result`. */
function byPattern(patterns, { parameter, result, remove }) {
  return (text) =>
    patterns.flatMap((pattern) =>
      [...text.matchAll(new RegExp(pattern, 'gmd'))].map((match) => {
        const { groups, indices } = match;
        const put = (group, added) => splice(text, ...(indices.groups[group] as [0, 0]), added);
        const whole = (added) => splice(text, match.index, match.index + match[0].length, added);
        const parts = { ...groups, text, at: match.index, head: match[0], put, whole };
        return {
          name: groups.name,
          parameter: groups.parameters !== undefined && (() => put('parameters', parameter(parts))),
          result: groups.result && (() => result(parts)),
          remove: !groups.inside && (() => remove(parts)),
        };
      }),
    );
}

/** Without the declaration at `at`, which ends where `end` next matches. */
function without({ text, at, head }, end) {
  const rest = text.slice(at + head.length);
  return text.slice(0, at) + rest.slice(end.exec(rest)?.index ?? rest.length);
}

/** The function keeps its body under another name, and one that never returns takes its own. */
const replaced = (result, body) => (parts) => {
  const { head, name, whole } = parts;
  const stub = splice(head, head.lastIndexOf(parts.result), head.length, `${result} { ${body} }`);
  return whole(`${stub}\n${head.replace(word(name), `${name}_former`)}`);
};

const python = byPattern(
  [
    /^(?<inside> +)?def (?<name>[a-z]\w*)\((?<parameters>[^()]*)\)(?: -> (?<result>[^:\n]+))?:/,
    /^class (?<name>[A-Z]\w*)/,
  ],
  {
    parameter: ({ parameters }) =>
      parameters.replace(
        /^\s*(self|cls)\b,?|^/,
        (_, own) => `${own ? `${own}, ` : ''}added: complex, `,
      ),
    result: ({ put, result }) => put('result', `"${result.replace(/["']/g, '')} | None"`),
    remove: (parts) => without(parts, /(?<=\n)[^\s)]/),
  },
);

const go = byPattern(
  [
    /^func (?<inside>\([^()]+\) )?(?<name>[A-Z]\w*)\((?<parameters>[^()]*)\) (?:(?<result>[^{\n]+) )?\{$/,
    /^type (?<name>[A-Z]\w*) (?:struct|interface) \{$/,
  ],
  {
    parameter: ({ parameters }) => `added complex64, ${parameters}`,
    result: replaced('complex64', 'panic(0)'),
    remove: (parts) => without(parts, /(?<=\n\})/),
  },
);

const rust = byPattern(
  [
    /^(?<inside> +)?pub(?:\(\w+\))? fn (?<name>\w+)(?:<[^(]*>)?\((?<parameters>[^()]*)\) (?:-> (?<result>[^{\n]+) )?\{$/,
    /^pub(?:\(\w+\))? (?:struct|enum|trait|type|const) (?<name>[A-Z]\w*)/,
  ],
  {
    parameter: ({ parameters }) =>
      parameters.replace(
        /(\S)?,?\s*$/,
        (_, last) => `${last && last !== ',' ? `${last}, ` : (last ?? '')}_added: ()`,
      ),
    result: replaced('()', 'unimplemented!()'),
    remove: ({ head, whole }) => whole(head.replace(/^pub(\(\w+\))? /, '')),
  },
);

const c = byPattern(
  [/^(?!typedef|return)(?:\w+ )*(?<result>\w+[ *]+)(?<name>\w+) ?\((?<parameters>[^();]*)\);/],
  {
    parameter: ({ parameters }) => `double *added${parameters === 'void' ? '' : `, ${parameters}`}`,
    result: ({ put, result }) => put('result', result.trim() === 'void' ? 'int ' : 'void '),
    remove: ({ whole }) => whole(''),
  },
);

const READERS = { ts: typescript, py: python, go, rs: rust, h: c };
const COMMENT = /^[ \t]*(?:\/\/[/!]?|#(?= [A-Z])|\/?\*+|<!--) (?=[A-Za-z]+ )/gm;

/** What can be done to a file, for each kind: `[name, () => new text]`. */
function choices(file, text) {
  const declared = READERS[file.split('.').pop()]?.(text) ?? [];
  const having = (how) => declared.filter((it) => it[how]).map((it) => [it.name, it[how]]);
  return {
    'add a parameter': having('parameter'),
    'change a return type': having('result'),
    'remove an export': having('remove'),
    'rename an export': having('remove').map(([name]) => [
      name,
      () => text.replace(word(name), `${name}2`),
    ]),
    'delete a file': [[undefined, () => undefined]],
    // A new line too, where the comment allows one, so that old problems below it move.
    'change a comment': [...text.matchAll(COMMENT)].map(({ 0: start, index }) => [
      undefined,
      () =>
        splice(text, index, index, /\/\*|<!--/.test(start) ? '\n' : `${start}Note this.\n`).replace(
          start,
          `${start}Also: `,
        ),
    ]),
  };
}

/**
 * `count` edits, which take the kinds in turn. Each stands alone, and has no `text` if it deletes.
 * A name is picked only if another file has that word, since few other edits break anything.
 * @param sources From each file's relative path to its text.
 */
export function seededEdits(sources: Map<string, string>, seed, count, kinds = KINDS) {
  const files = [...sources].map(([file, text]) => ({ file, byKind: choices(file, text) }));
  const filesWith = new Map();
  for (const text of sources.values())
    for (const name of new Set(text.match(/[\w$]+/g)))
      filesWith.set(name, (filesWith.get(name) ?? 0) + 1);
  return Array.from({ length: count }, (_, at) => {
    const kind = kinds[at % kinds.length];
    const all = files.flatMap(({ file, byKind }) =>
      byKind[kind]
        .filter(([name]) => !name || filesWith.get(name) > 1)
        .map(([name, make]) => ({ file, name, make })),
    );
    if (all.length === 0) throw new Error(`This project has no place to ${kind}.`);
    const { file, name, make } = seededRandom(`${seed} ${at}`).pick(all);
    return { kind, file, name, text: make() };
  });
}
