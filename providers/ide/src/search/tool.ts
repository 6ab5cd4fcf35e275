import type { Tool } from '@vscode-mcp/api';
import { unsavedFiles, type Typing } from '@vscode-mcp/editor-kit';
import { counted, defineTool, isInside, messageOf, Needed, Optional } from '@vscode-mcp/base';
import path from 'node:path';
import { ResultBuilder } from '../result-builder';
import { compareText } from '../text/listing';
import { foreignTo } from '../workspace/checkouts';
import { parseMatches, type Match } from './matches';
import { showPanel } from './panel';
import { pathFilter, pathsNamedIn, queryArguments } from './patterns';
import { listFiles, searchFolder, siblingRules } from './workspace-search';

const MAX_MATCHES = 2000;

class FindInput {
  @Needed('non-empty string')
  query!: string;

  @Optional('boolean')
  is_regex?: boolean;

  @Optional('boolean')
  case_sensitive?: boolean;

  @Optional('string', 'Globs, such as "*.ts, src"')
  include?: string;

  @Optional('string')
  exclude?: string;

  @Optional('string', 'Filled into the search panel; never applied')
  replace?: string;

  @Optional('boolean', 'Also open the search panel')
  show?: boolean;
}

const showsPanel = ({ show, replace }: FindInput): boolean =>
  show === true || replace !== undefined;

export const searchTool = (typing: Typing): Tool =>
  defineTool({
    name: 'find_in_files',
    description:
      "Searches the workspace's text, within the editor's excludes and ignore files, but for a path that include spells out. Literal and in any case by default. Gives up to 2000 lines.",
    effect: 'show',
    input: FindInput,
    prepare: (input, context) => ({
      effect: showsPanel(input) ? 'show' : 'read',
      reads: context.projectFolders.flatMap((folder) => pathsNamedIn(input.include ?? '', folder)),
    }),
    async run(input, call) {
      if (call.folders.length === 0) throw new Error('This window has no folder to search.');
      const result = new ResultBuilder(call);
      const matches = await findMatches(result, input);
      if (showsPanel(input)) await showPanel(result, typing, input);

      if (matches.length > MAX_MATCHES) {
        result.caveat(
          'incomplete',
          `stopped after ${MAX_MATCHES} lines. Narrow the query, or give include`,
        );
      }
      const isForeign = foreignTo(call);
      const unsaved = unsavedFiles(call.projectFolders).filter(({ uri }) => !isForeign(uri.fsPath));
      if (unsaved.length > 0) {
        const names = result.names(unsaved);
        result.caveat('may be stale', `searched ${names} as on disk, without the unsaved edits`);
      }
      const lines = matches
        .slice(0, MAX_MATCHES)
        .sort((a, b) => compareText(a.file, b.file) || a.line - b.line)
        .map(({ file, line, column, text }) => `${file}:${line}:${column} ${text}`);
      if (lines.length > 0) return result.list(lines, counted(lines.length, 'line'));
      result.remark(await whatWasLeftOut(result, input));
      return result.text('No matches');
    },
  });

async function findMatches(result: ResultBuilder, input: FindInput): Promise<Match[]> {
  const { call } = result;
  const query = queryArguments(input.query, input.is_regex ?? false, input.case_sensitive ?? false);
  const matches = new Map<string, Match>();
  const files = new Set<string>();
  const search = async (
    folder: string,
    isWanted: (file: string) => boolean,
    paths?: string[],
  ): Promise<void> => {
    const onRecord = (record: string): boolean => {
      for (const match of parseMatches(record)) {
        const absolute = path.resolve(folder, match.file);
        if (!isWanted(absolute)) continue;
        files.add(absolute);
        const file = call.displayPath(absolute);
        // One workspace folder can lie inside another.
        matches.set(`${file}:${match.line}`, { ...match, file });
      }
      return matches.size <= MAX_MATCHES;
    };
    const run = { args: ['--json', ...query], separator: '\n', onRecord } as const;
    await searchFolder(result, folder, run, paths && { paths, ignores: false }).catch(
      explainBadPattern,
    );
  };

  for (const folder of call.projectFolders) {
    await search(folder, fileFilter(result, folder, input));
    const ignored = await namedButIgnored(result, folder, input);
    if (ignored.length > 0)
      await search(folder, fileFilter(result, folder, { exclude: input.exclude }), ignored);
  }
  // A link can lead the search out of the workspace.
  await call.confirmReads([...files]);
  return [...matches.values()];
}

/** The paths that `include` spells out, and that a search of the folder does not reach. */
async function namedButIgnored(
  result: ResultBuilder,
  folder: string,
  { include }: FindInput,
): Promise<string[]> {
  const paths = pathsNamedIn(include ?? '', folder);
  if (paths.length === 0) return [];
  const seen = await listFiles(result, { folders: [folder] });
  return paths.filter((top) => !seen.some((file) => isInside(file, top)));
}

async function whatWasLeftOut(result: ResultBuilder, input: FindInput): Promise<string> {
  const counts = await Promise.all(
    result.call.projectFolders.map(async (folder) => {
      const files = await listFiles(result, { folders: [folder] });
      const extra = await namedButIgnored(result, folder, input);
      return files.some(fileFilter(result, folder, input)) || extra.length > 0;
    }),
  );
  const unseen =
    'binary and private files, and those that ignore files or the exclude settings hide. To search one, give its path in include';
  return counts.includes(true)
    ? `not searched: ${unseen}`
    : `include and exclude leave no file. Also not searched: ${unseen}`;
}

/** The globs are applied here because, given to ripgrep, `include` would overrule the ignore files. */
function fileFilter(
  { call }: ResultBuilder,
  folder: string,
  { include, exclude }: Pick<FindInput, 'include' | 'exclude'>,
): (file: string) => boolean {
  const isIncluded = include?.trim() ? pathFilter(include, folder) : () => true;
  const isExcluded = exclude?.trim() ? pathFilter(exclude, folder) : () => false;
  const rules = siblingRules(folder).map((rule) => ({
    ...rule,
    matches: pathFilter(`./${rule.glob}`, folder),
  }));
  const isForeign = foreignTo(call);
  const isAskedFor = (file: string): boolean =>
    call.plan.reads!.some((top) => isInside(file, top) && isForeign(path.join(top, 'file')));
  let last: { file: string; isWanted: boolean } | undefined;
  return (file) => {
    if (last?.file === file) return last.isWanted;
    const names = [path.relative(folder, file), call.displayPath(file)];
    const isWanted =
      names.some(isIncluded) &&
      !names.some(isExcluded) &&
      (!isForeign(file) || isAskedFor(file)) &&
      // Even the fact of a match would give a secret away, letter by letter.
      (!call.isPrivate(file) || call.plan.reads!.includes(file)) &&
      !rules.some((rule) => rule.matches(names[0]!) && rule.hasSibling(file));
    last = { file, isWanted };
    return isWanted;
  };
}

function explainBadPattern(error: unknown): never {
  if (!/regex|PCRE2/.test(messageOf(error))) throw error;
  const reason = messageOf(error).replace(/^(~+|regex could not be compiled.*)?\n/gm, '');
  throw new Error(
    `The query is not a valid regular expression. Mend it, or leave out is_regex.\n${reason}`,
    { cause: error },
  );
}
