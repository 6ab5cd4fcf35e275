import type { Call, Tool } from '@vscode-mcp/api';
import { counted, defineTool, Needed, Optional } from '@vscode-mcp/base';
import type * as vscode from 'vscode';
import { FileInput, PositionInput, readsFile } from '../inputs';
import type { Languages } from '../languages/languages';
import { ResultBuilder } from '../result-builder';
import { locate, outlineOf } from '../symbols/locate';
import { findPlaces, inFileOrder, kindName, listPlaces } from '../symbols/places';
import { oneLine } from '../text/listing';
import { printPosition } from '../text/positions';
import type { UseFinder } from '../uses/use-finder';
import { linesOf } from '../workspace/documents';
import { listCalls } from './calls';
import { searchSymbols } from './search-symbols';

class DefinitionInput extends PositionInput {
  @Optional(['definition', 'type', 'implementation'])
  kind: 'definition' | 'type' | 'implementation' = 'definition';
}

class CallsInput extends PositionInput {
  @Optional(['incoming', 'outgoing'])
  direction: 'incoming' | 'outgoing' = 'incoming';
}

class QueryInput {
  @Needed('non-empty string')
  query!: string;
}

type PositionQuery = (
  result: ResultBuilder,
  document: vscode.TextDocument,
  at: vscode.Position,
) => Promise<string | undefined>;

export function navigationTools(languages: Languages, uses: UseFinder): Tool[] {
  /** Puts a question about a position. `what` names the thing sought, for when there is none. */
  async function ask(
    input: PositionInput,
    call: Call,
    what: string,
    query: PositionQuery,
  ): Promise<string> {
    const result = new ResultBuilder(call);
    const document = await languages.open(result, input.file);
    const position = await locate(result, languages, document, input);
    let found = await query(result, document, position);
    // A server that ends while it is asked gives an empty answer too.
    if (!found && (await languages.ready(result, document))) {
      found = await query(result, document, position);
    }
    if (found) return found;
    const place = `${result.path(document.uri)}:${printPosition(linesOf(document), position)}`;
    return languages.nothingFound(result, document, `No ${what} at ${place}`);
  }

  const references: PositionQuery = async (result, document, at) => {
    const { findings, added, gaps } = await uses.find(result, document, at, (place) =>
      findPlaces(result, 'Reference', place),
    );
    for (const gap of gaps) result.blocker('incomplete', gap);
    return listPlaces(result, inFileOrder([...findings, ...added]), 'reference');
  };

  /** The references show whether the server has read every file that could hold one. */
  const implementations: PositionQuery = async (result, document, at) => {
    const { findings, gaps } = await uses.find(result, document, at, async (origin) => {
      const found = await findPlaces(result, 'Implementation', origin);
      const wanted = found.map((place) => ({ ...place, end: undefined }));
      return [...wanted, ...(await findPlaces(result, 'Reference', origin))];
    });
    for (const gap of gaps) result.blocker('incomplete', gap);
    return listPlaces(result, inFileOrder(findings.filter(({ end }) => !end)), 'implementation');
  };

  return [
    defineTool({
      name: 'get_document_symbols',
      description: "A file's outline: its declarations, indented, with their line ranges.",
      effect: 'read',
      input: FileInput,
      prepare: readsFile,
      async run({ file }, call) {
        const result = new ResultBuilder(call);
        const document = await languages.open(result, file);
        const lines = (await outlineOf(result, document)).map(
          ({ name, kind, parents, range: { start, end } }) =>
            `${'  '.repeat(parents.length)}${kindName(kind)} ${oneLine(name)} ${start.line + 1}-${end.line + 1}`,
        );
        if (lines.length > 0) return result.list(lines, counted(lines.length, 'symbol'));
        const nothing = `No symbols in ${result.path(document.uri)}`;
        return languages.nothingFound(result, document, nothing);
      },
    }),
    defineTool({
      name: 'search_symbols',
      description:
        'Finds declarations across the workspace by name or part of it, best match first.',
      effect: 'read',
      input: QueryInput,
      run: ({ query }, call) => searchSymbols(new ResultBuilder(call), languages, query),
    }),
    defineTool({
      name: 'get_hover_info',
      description:
        'The type and documentation at a position. A position is file with line and column, or file with symbol (such as area or Shape.area; line may narrow it).',
      effect: 'read',
      input: PositionInput,
      prepare: readsFile,
      run: (input, call) => ask(input, call, 'hover information', hover),
    }),
    defineTool({
      name: 'get_definition',
      description:
        'Where the symbol at a position is defined (default), or its type, or its implementations.',
      effect: 'read',
      input: DefinitionInput,
      prepare: readsFile,
      run({ kind, ...input }, call) {
        if (kind === 'implementation') return ask(input, call, kind, implementations);
        const what = kind === 'type' ? 'type definition' : kind;
        const provider = kind === 'type' ? 'TypeDefinition' : 'Definition';
        return ask(input, call, what, async (result, { uri }, position) =>
          listPlaces(
            result,
            inFileOrder(await findPlaces(result, provider, { uri, position })),
            what,
          ),
        );
      },
    }),
    defineTool({
      name: 'get_references',
      alwaysLoad: true,
      description:
        'Use it before changing a signature, instead of grep. Every use of the symbol at a position, and its declaration: path:line:column and the source line.',
      effect: 'read',
      input: PositionInput,
      prepare: readsFile,
      run: (input, call) => ask(input, call, 'references', references),
    }),
    defineTool({
      name: 'get_call_hierarchy',
      description:
        'What calls the function at a position (incoming, the default), or what it calls (outgoing).',
      effect: 'read',
      input: CallsInput,
      prepare: readsFile,
      run({ direction, ...input }, call) {
        return ask(input, call, 'function', (result, document, at) =>
          listCalls(result, uses, document, at, direction),
        );
      },
    }),
  ];
}

const hover: PositionQuery = async (result, { uri }, at) => {
  const hovers = (await result.ask<vscode.Hover[]>('vscode.executeHoverProvider', uri, at)) ?? [];
  const parts = hovers
    .flatMap(({ contents }) => contents)
    .map((content) => (typeof content === 'string' ? content : content.value).trim())
    .filter(Boolean);
  return parts.length > 0 ? result.text(parts.join('\n\n')) : undefined;
};
