// All that differs between languages. Nothing outside an adapter's folder names one.
import type * as vscode from 'vscode';
import type { ResultBuilder } from '../result-builder';
import type { History } from '../workspace/history';
import type { Tabs } from '../workspace/tabs';
import type { WorktreeRules } from './worktree-rules';
import type { ImportRules } from './import-graph';
import type { SymbolSupport } from './symbol-support';
import type { Syntax } from './syntax';

export interface Adapter {
  readonly name: string;
  /** The editor's names for the languages that one server analyses together. */
  readonly languageIds: readonly string[];
  /** Its files' endings. By default, those that the installed extensions give these languages. */
  readonly extensions?: readonly string[];
  /** Those of files in other languages that can use its names. */
  readonly neighbours?: readonly string[];
  /** Matches the files that are no source, and that its server reads too. */
  readonly configuration?: RegExp;
  readonly syntax: Syntax;
  /** What finding, renaming and moving have to know. */
  symbols?(): SymbolSupport;

  // Who depends on a file.

  /** Without them, a file is known by its name and by those that it declares. */
  importRules?(folders: readonly string[]): ImportRules;
  /**
   * The folders whose files see this one without importing it.
   * @param text Without comments. `undefined` if the file is gone, or is no source.
   */
  scopeOf?(file: string, text: string | undefined, folders: readonly string[]): readonly string[];
  /** Matches the files of other kinds that its sources depend on. */
  readonly data?: RegExp;

  // How to make the server look again, and what proves that it has finished. With none of these,
  // each file is reopened in a tab, and a report on that text is awaited, and then some quiet.

  /** A server that can be asked for a file's problems outright. */
  readonly direct?: DirectServer;
  /**
   * Has the server check all that these files belong to, and resolves once the editor holds its
   * problems for each of them, loaded or not. Its server has started, and has heard of all writes.
   * @returns Why some may be missing, or `undefined` to have the files checked one by one.
   */
  checkProject?(asker: Asker, files: readonly string[]): Promise<string[] | undefined>;
  /** Splits files into those that one `checkProject` can take. By default it takes all. */
  batchesOf?(files: readonly string[]): string[][];
  /** Sets the server to work on these written files, while we find out what they reach. */
  begin?(asker: Asker, files: readonly string[]): Promise<unknown>;
  /** Where its client asks for problems, we ask too, with no tab. It takes any text for a loaded file. */
  readonly answersPulls?: boolean;
  /** The server does not tell other files of a new text that comes with a file's loading. */
  readonly needsNoticeFirst?: boolean;
  /** Called while the document has a tab. Resolves once the server has sent all that it has on it. */
  flush?(asker: Asker, document: vscode.TextDocument): Promise<unknown>;
  /** After an edit, the server first reports with the imports that it had. After an opening, it is right at once. */
  readonly needsReopening?: boolean;
  /** The server reports on a text once, and whole, so no quiet is awaited. */
  readonly reportsOnce?: boolean;
  /** The server reports on any loaded file, so none is given a tab. */
  readonly needsNoTab?: boolean;
  /** Nothing is known to prove that its server has finished, so an all-clear is marked. */
  readonly isUnproven?: boolean;
  /** How long its client holds back that a file has changed. */
  readonly relayMs?: number;

  /** Whether an error in this file stops the project's build, and so is seldom old. */
  mustCompile?(file: string): boolean;
  /** Which window can check a git worktree's files, and what the worktree needs for that. */
  readonly worktrees?: WorktreeRules;

  /** What the server is known not to check in this file, or checks unlike the project's own tools. */
  blindSpots?(asker: Asker, file: string, hasProblems: boolean): BlindSpot[] | Promise<BlindSpot[]>;
}

/** On whose behalf an adapter acts, and with what. */
export interface Asker {
  readonly result: ResultBuilder;
  readonly history: History;
  readonly tabs: Tabs;
}

/** Each agent is told of it once, unless it is about problems. */
export interface BlindSpot {
  /** Says what to do about it, and holds for many files alike. */
  readonly reason: string;
  /** It explains problems that were found, and casts no doubt on the check. */
  readonly isAboutProblems?: boolean;
}

/** Files' earlier texts, by path. `undefined` where there was no such file. */
export type OldTexts = ReadonlyMap<string, string | undefined>;

export interface DirectServer {
  /** As results name it. */
  readonly name: string;
  /** The extension that publishes its problems. */
  readonly extensionId: string;
  /** False where another server has taken over. */
  serves(languageId: string): boolean;
  isOwn(diagnostic: { readonly source?: string }): boolean;
  /** Resolves once it answers from the document's whole project, or to false if it is not running. */
  ready(asker: Asker, document: vscode.TextDocument): Promise<boolean>;
  /**
   * `undefined` if it does not answer.
   * @param file A loaded document's URI, or the path of any file in a loaded project.
   */
  diagnose(
    result: ResultBuilder,
    file: vscode.Uri | string,
    withHints: boolean,
  ): Promise<vscode.Diagnostic[] | undefined>;
  /** Whether `diagnoseBefore` costs the server the work that it has done. */
  isPastCostly(): boolean;
  /**
   * The problems that the file would have with these texts, or `undefined` if it cannot tell.
   * For a file that is new, those of the files that are gone.
   */
  diagnoseBefore(
    result: ResultBuilder,
    file: string,
    texts: OldTexts,
  ): Promise<vscode.Diagnostic[] | undefined>;
  /** Whether the problem may only mean that the server has missed a new file. */
  isMissingFile(diagnostic: vscode.Diagnostic): boolean;
  /** Has it read its projects anew. */
  reload(result: ResultBuilder): Promise<unknown>;
}
