import { defineTool, Describe, isInside, messageOf } from '@vscode-mcp/kit';
import { IsBoolean, IsNotEmpty, IsOptional, IsString } from 'class-validator';
import path from 'node:path';
import { Answer } from '../answer';
import { compareText, named } from '../text/listing';
import { loadedDocuments } from '../workspace/documents';
import { parseMatches, type Match } from './matches';
import { pathFilter, queryArguments } from './patterns';
import { searchFolder, siblingRules } from './workspace-search';

const MAX_MATCHES = 2000;

class FindInput {
  @IsString()
  @IsNotEmpty()
  query!: string;

  @IsOptional()
  @IsBoolean()
  is_regex?: boolean;

  @IsOptional()
  @IsBoolean()
  case_sensitive?: boolean;

  @Describe('Globs, such as "*.ts, src"')
  @IsOptional()
  @IsString()
  include?: string;

  @IsOptional()
  @IsString()
  exclude?: string;

  @Describe('Filled into the search panel; never applied')
  @IsOptional()
  @IsString()
  replace?: string;

  @Describe('Also open the search panel')
  @IsOptional()
  @IsBoolean()
  show?: boolean;
}

const showsPanel = ({ show, replace }: FindInput): boolean =>
  show === true || replace !== undefined;

export const searchTool = defineTool({
  name: 'find_in_files',
  description:
    "Searches the workspace's text, within the editor's excludes and ignore files. Literal and in any case by default. Gives path:line:column and the line, for up to 2000 lines.",
  effect: 'show',
  input: FindInput,
  prepare: (input) => ({ effect: showsPanel(input) ? 'show' : 'read' }),
  async run(input, call) {
    if (call.folders.length === 0) throw new Error('This window has no folder to search.');
    const answer = new Answer(call);
    const matches = await findMatches(answer, input);
    if (showsPanel(input)) await showPanel(answer, input);

    if (matches.length > MAX_MATCHES) {
      answer.note(
        'incomplete',
        `stopped after ${MAX_MATCHES} lines. Narrow the query, or give include`,
      );
    }
    const unsaved = loadedDocuments()
      .filter(
        ({ isDirty, fileName }) => isDirty && call.folders.some((top) => isInside(fileName, top)),
      )
      .map(({ uri }) => answer.path(uri));
    if (unsaved.length > 0) {
      answer.note(
        'may be stale',
        `searched ${named(unsaved)} as on disk, without the unsaved edits`,
      );
    }
    const lines = matches
      .slice(0, MAX_MATCHES)
      .sort((a, b) => compareText(a.file, b.file) || a.line - b.line)
      .map(({ file, line, column, text }) => `${file}:${line}:${column} ${text}`);
    return lines.length > 0 ? answer.list(lines, 'line') : answer.text('No matches');
  },
});

async function findMatches(answer: Answer, input: FindInput): Promise<Match[]> {
  const query = queryArguments(input.query, input.is_regex ?? false, input.case_sensitive ?? false);
  const matches = new Map<string, Match>();
  for (const folder of answer.call.folders) {
    const shownPath = pathsToShow(answer, folder, input);
    const onRecord = (record: string): boolean => {
      for (const match of parseMatches(record)) {
        const file = shownPath(match.file);
        // One workspace folder can lie inside another.
        if (file) matches.set(`${file}:${match.line}`, { ...match, file });
      }
      return matches.size <= MAX_MATCHES;
    };
    try {
      await searchFolder(answer, folder, { args: ['--json', ...query], separator: '\n', onRecord });
    } catch (error) {
      if (!/regex|PCRE2/.test(messageOf(error))) throw error;
      const reason = messageOf(error).replace(/^(~+|regex could not be compiled.*)?\n/gm, '');
      throw new Error(
        `The query is not a valid regular expression. Mend it, or leave out is_regex.\n${reason}`,
        { cause: error },
      );
    }
  }
  return [...matches.values()];
}

/**
 * Gives the path to print for a wanted file. The globs are applied here because, given to
 * ripgrep, `include` would overrule the ignore files.
 */
function pathsToShow(
  { call }: Answer,
  folder: string,
  { include, exclude }: FindInput,
): (relative: string) => string | undefined {
  const isIncluded = include?.trim() ? pathFilter(include, folder) : () => true;
  const isExcluded = exclude?.trim() ? pathFilter(exclude, folder) : () => false;
  const rules = siblingRules(folder).map((rule) => ({
    ...rule,
    matches: pathFilter(`./${rule.glob}`, folder),
  }));
  let last: { relative: string; shown: string | undefined } | undefined;
  return (relative) => {
    if (last?.relative === relative) return last.shown;
    const file = path.join(folder, relative);
    const shown = call.displayPath(file);
    const names = [path.normalize(relative), shown];
    const isWanted =
      names.some(isIncluded) &&
      !names.some(isExcluded) &&
      !rules.some((rule) => rule.matches(names[0]!) && rule.hasSibling(file));
    last = { relative, shown: isWanted ? shown : undefined };
    return last.shown;
  };
}

async function showPanel(answer: Answer, input: FindInput): Promise<void> {
  await answer.ask('workbench.action.findInFiles', {
    query: input.query,
    replace: input.replace,
    isRegex: input.is_regex ?? false,
    isCaseSensitive: input.case_sensitive ?? false,
    matchWholeWord: false,
    filesToInclude: input.include ?? '',
    filesToExclude: input.exclude ?? '',
    showIncludesExcludes: Boolean(input.include || input.exclude),
    useExcludeSettingsAndIgnoreFiles: true,
    onlyOpenEditors: false,
    triggerSearch: true,
  });
}
