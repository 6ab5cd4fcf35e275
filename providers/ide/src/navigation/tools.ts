import type { Call, CallContext, Tool } from '@vscode-mcp/api';
import { defineTool, Needed, Optional, type PlannedCall } from '@vscode-mcp/base';
import type * as vscode from 'vscode';
import { FileInput, PositionInput, readsFile, type Placed } from '../inputs';
import { withProviders } from '../internals/providers';
import type { Languages } from '../languages/languages';
import { ResultBuilder } from '../result-builder';
import { locate } from '../symbols/locate';
import { findPlaces, inFileOrder, listPlaces, type FilePosition } from '../symbols/places';
import { printPosition } from '../text/positions';
import type { UseFinder } from '../uses/use-finder';
import { linesOf } from '../workspace/documents';
import { obstacleTo } from '../worktrees/obstacles';
import { inCheckoutOf, LEADS_ELSEWHERE } from '../worktrees/own-places';
import { listCalls } from './calls';
import { placeInput } from './declaration';
import { listOutline, withExtents } from './outline';
import { searchSymbols } from './search-symbols';
import { findInheritors } from './subclasses';

class DefinitionInput extends PositionInput {
  @Optional(['definition', 'type', 'implementation'])
  kind: 'definition' | 'type' | 'implementation' = 'definition';
}

class CallsInput extends PositionInput {
  @Optional(['incoming', 'outgoing'])
  direction: 'incoming' | 'outgoing' = 'incoming';
}

class OutlineInput extends FileInput {
  @Optional('boolean', 'Locals too')
  all?: boolean;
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

/** The method of the editor's providers that answers each question. */
const PROVIDERS = {
  'hover information': 'provideHover',
  definition: 'provideDefinition',
  'type definition': 'provideTypeDefinition',
  implementation: 'provideImplementation',
  references: 'provideReferences',
  function: 'prepareSession',
};

export function navigationTools(languages: Languages, uses: UseFinder): Tool[] {
  const prepare = async (
    input: PositionInput,
    context: CallContext,
  ): Promise<PlannedCall<Placed<PositionInput>>> => {
    const plan = await placeInput(languages, input, context);
    return { ...readsFile(plan, context), plan };
  };

  /** Puts a question about a position. `what` names the thing sought, for when there is none. */
  async function ask(
    input: Placed<PositionInput>,
    call: Call,
    what: keyof typeof PROVIDERS,
    query: PositionQuery,
  ): Promise<string> {
    const result = new ResultBuilder(call);
    const obstacle = await obstacleTo(result, call.resolvePath(input.file));
    if (obstacle && !obstacle.explains) result.blocker('incomplete', obstacle.reason);
    const document = await languages.open(result, input.file);
    const position = await locate(result, languages, document, input);
    const found = await query(result, document, position);
    if (found) return found;
    // A server that ends while it is asked gives an empty answer too.
    if (await languages.ready(result, document)) {
      const watch = { uri: document.uri, methods: [PROVIDERS[what]] };
      const again = await withProviders(watch, () => query(result, document, position));
      if (again.result) return again.result;
      if (again.asked?.size === 0) {
        const sought = what === 'function' ? 'call hierarchy' : what;
        const other = what === 'references' ? 'find_in_files' : 'get_references';
        const server = `the ${document.languageId} language server`;
        result.blocker('not analysed', `${server} gives no ${sought}. Try ${other}`);
        return result.text('');
      }
    }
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
    const start = { uri: document.uri, position: at };
    const { asked } = await withProviders({ ...start, methods: [PROVIDERS.implementation] }, () =>
      findPlaces(result, 'Implementation', start),
    );
    if (asked?.size === 0) {
      const inheritors = await findInheritors(result, languages, uses, start);
      if (!inheritors?.length) return undefined;
      result.remark('found by inheritance: a class that only has the same members is not listed');
      return listDeclarations(result, inheritors, 'implementation');
    }
    const { findings, gaps } = await uses.find(result, document, at, async (origin) => {
      const found = await findPlaces(result, 'Implementation', origin);
      const wanted = found.map((place) => ({ ...place, end: undefined }));
      return [...wanted, ...(await findPlaces(result, 'Reference', origin))];
    });
    for (const gap of gaps) result.blocker('incomplete', gap);
    return listDeclarations(
      result,
      findings.filter(({ end }) => !end),
      'implementation',
    );
  };

  return [
    defineTool({
      name: 'get_document_symbols',
      description: "A file's outline: its declarations, indented, with line ranges and signatures.",
      effect: 'read',
      input: OutlineInput,
      prepare: readsFile,
      async run({ file, all = false }, call) {
        const result = new ResultBuilder(call);
        const document = await languages.open(result, file);
        const nothing = `No symbols in ${result.path(document.uri)}`;
        const outline = await listOutline(result, document, all);
        return outline ?? languages.nothingFound(result, document, nothing);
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
        'The type and documentation at a position. A position is file with line and column, or symbol (such as Shape.area).',
      effect: 'read',
      input: PositionInput,
      prepare,
      run: (_input, call, input) => ask(input, call, 'hover information', hover),
    }),
    defineTool<DefinitionInput, Placed<PositionInput>>({
      name: 'get_definition',
      description:
        'Where the symbol at a position is defined (default), or its type, or its implementations.',
      effect: 'read',
      input: DefinitionInput,
      prepare,
      run({ kind }, call, input) {
        if (kind === 'implementation') return ask(input, call, kind, implementations);
        const what = kind === 'type' ? 'type definition' : kind;
        const provider = kind === 'type' ? 'TypeDefinition' : 'Definition';
        return ask(input, call, what, async (result, { uri }, position) => {
          const found = await findPlaces(result, provider, { uri, position });
          const own = found.filter(inCheckoutOf(uri.fsPath));
          if (own.length > 0 || found.length === 0) return listDeclarations(result, own, what);
          result.blocker('not analysed', LEADS_ELSEWHERE);
          return result.text('');
        });
      },
    }),
    defineTool({
      name: 'get_references',
      alwaysLoad: true,
      description:
        'Use it before changing a signature, instead of grep. Every use of the symbol at a position, and its declaration.',
      effect: 'read',
      input: PositionInput,
      prepare,
      run: (_input, call, input) => ask(input, call, 'references', references),
    }),
    defineTool<CallsInput, Placed<PositionInput>>({
      name: 'get_call_hierarchy',
      description:
        'What calls the function at a position (incoming, the default), or what it calls (outgoing).',
      effect: 'read',
      input: CallsInput,
      prepare,
      run({ direction }, call, input) {
        return ask(input, call, 'function', (result, document, at) =>
          listCalls(result, uses, document, at, direction),
        );
      },
    }),
  ];
}

async function listDeclarations(
  result: ResultBuilder,
  places: readonly FilePosition[],
  noun: string,
): Promise<string | undefined> {
  return listPlaces(result, await withExtents(result, inFileOrder(places)), noun);
}

const hover: PositionQuery = async (result, { uri }, at) => {
  const hovers = (await result.ask<vscode.Hover[]>('vscode.executeHoverProvider', uri, at)) ?? [];
  const parts = hovers
    .flatMap(({ contents }) => contents)
    .map((content) => (typeof content === 'string' ? content : content.value).trim())
    .filter(Boolean);
  return parts.length > 0 ? result.text(parts.join('\n\n')) : undefined;
};
