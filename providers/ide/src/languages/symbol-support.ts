// The part of an adapter that finding, renaming and moving need. Every member is optional.
import type { TextEntry } from '../internals/edit-entries';
import type { ResultBuilder } from '../result-builder';

export interface SymbolSupport {
  /** Whether the server's searches cover this file, which need not be loaded. */
  readonly hasRead?: (result: ResultBuilder, file: string) => Promise<boolean>;
  /** The edits for a move, file by file, from a server that makes them only when it is asked. */
  readonly editsForMove?: (
    result: ResultBuilder,
    from: string,
    to: string,
  ) => Promise<TextEntry[][]>;
  /**
   * The imports in a text that spell out a path, and what each is to be after a move.
   * @param moved Where a file will be.
   */
  readonly respell?: (file: string, text: string, moved: (file: string) => string) => Respelling[];
  readonly builtTypes?: BuiltTypes;
  /** Where the server cannot find a module, a definition leads to the import itself. */
  readonly stopsAtImports?: boolean;
  /** The server rightly leaves the uses behind `a as b` alone, though `b` is the name of `a`. */
  readonly respectsAliases?: boolean;
  /**
   * For a server that takes any text as a new name.
   * @param line Where the rename was asked for.
   */
  readonly takesName?: (oldName: string, newName: string, line: string) => boolean;
}

export interface Respelling {
  readonly offset: number;
  readonly oldText: string;
  readonly newText: string;
}

/** Packages that know each other by built declarations see two symbols where there is one. */
export interface BuiltTypes {
  readonly isBuilt: (file: string) => boolean;
  readonly packageOf: (file: string) => string | undefined;
  /** Which of the candidates, in the package at `root`, the declarations were built from. */
  readonly sourceOf: (
    built: string,
    root: string,
    candidates: readonly string[],
  ) => string | undefined;
}

export function symbolSupportOf(adapter: { symbols?(): SymbolSupport }): SymbolSupport {
  return adapter.symbols?.() ?? {};
}
