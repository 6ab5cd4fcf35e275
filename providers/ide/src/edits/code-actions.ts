import { counted, Describe } from '@vscode-mcp/base';
import { IsInt, IsNotEmpty, IsOptional, IsString, Min } from 'class-validator';
import * as vscode from 'vscode';
import type { Checker } from '../diagnostics/checker';
import type { ChangeSet } from '../files/change-set';
import { PositionInput, type Placed } from '../inputs';
import { isSnippetOrChat } from '../internals/interactive-actions';
import type { Languages } from '../languages/languages';
import type { ResultBuilder } from '../result-builder';
import { locate } from '../symbols/locate';
import { lineAt } from '../text/positions';
import { linesOf } from '../workspace/documents';
import { applyAction, planAction, type Action } from './apply-action';
import { requireNoUnsavedEdits, type Saver } from './saving';

/** Enough for every provider of one kind of source action. */
const MAX_RESOLVED = 10;

export class ActionsInput extends PositionInput {
  @Describe('A listed title')
  @IsOptional()
  @IsString()
  @IsNotEmpty()
  apply?: string;

  @Describe('Extends the range to the end of this line')
  @IsOptional()
  @IsInt()
  @Min(1)
  end_line?: number;
}

interface Offer {
  readonly document: vscode.TextDocument;
  readonly range: vscode.Range;
  readonly actions: readonly Action[];
  /** With those that only a person can use. */
  readonly all: readonly Action[];
}

export class CodeActions {
  constructor(
    private readonly languages: Languages,
    private readonly checker: Checker,
    private readonly saver: Saver,
  ) {}

  /** Applies the source actions of a kind, each worked out from the text that the last one left. */
  async applySource(
    result: ResultBuilder,
    file: string,
    kind: string,
    job: string,
  ): Promise<string> {
    const applied = new Set<string>();
    const saved: string[] = [];
    for (;;) {
      const document = await this.languages.open(result, file);
      if (applied.size === 0) requireNoUnsavedEdits(result, [document.fileName]);
      const step = async (): Promise<number> => {
        const actions = await findActions(result, document, wholeOf(document), kind, MAX_RESOLVED);
        const [action, ...rest] = actions.filter(({ title }) => !applied.has(title));
        if (!action) return 0;
        applied.add(action.title);
        saved.push(await applyAction(result, this.saver, document, action));
        return rest.length;
      };
      const isFixing = kind === 'source.fixAll';
      const left = await (isFixing ? this.checker.withDiagnostics(result, document, step) : step());
      // Two ways of organising would undo each other.
      if (isFixing && left > 0 && applied.size < MAX_RESOLVED) continue;

      if (saved.some(Boolean)) return result.text(`Saved:\n${saved.filter(Boolean).join('\n')}`);
      const name = result.path(document.uri);
      if (applied.size > 0) return result.text(`Nothing to change in ${name}.`);
      const reason = `no ${document.languageId} extension offers to ${job} in ${name}`;
      // Many servers offer the action only when it would change something.
      if (await this.languages.ready(result, document))
        return result.text(`Nothing was changed: ${reason}.`);
      if (this.languages.isClaimed(document.languageId)) throw this.languages.noServer(document);
      throw new Error(`Nothing was changed: ${reason}. Install one that does.`);
    }
  }

  async previewSource(
    result: ResultBuilder,
    file: string,
    kind: string,
  ): Promise<ChangeSet | undefined> {
    const document = await this.languages.open(result, file);
    const [action] = await findActions(result, document, wholeOf(document), kind, MAX_RESOLVED);
    return action && previewOf(result, action);
  }

  list(result: ResultBuilder, input: Placed<ActionsInput>): Promise<string> {
    return this.withOffer(result, input, async ({ document, actions }) => {
      const lines = [...new Set(actions.map(printAction))];
      if (lines.length > 0) return result.list(lines, counted(lines.length, 'action'));
      return this.languages.nothingFound(result, document, 'No code actions here');
    });
  }

  applyAt(result: ResultBuilder, input: Placed<ActionsInput>): Promise<string> {
    return this.withOffer(result, input, async (offer) => {
      const action = await pick(result, offer, input.apply!);
      const saved = await applyAction(result, this.saver, offer.document, action);
      return result.text(
        `Applied "${action.title}", ${saved ? `and saved:\n${saved}` : 'and saved no file.'}`,
      );
    });
  }

  previewAt(result: ResultBuilder, input: Placed<ActionsInput>): Promise<ChangeSet | undefined> {
    return this.withOffer(result, input, async (offer) =>
      previewOf(result, await pick(result, offer, input.apply!)),
    );
  }

  private async withOffer<T>(
    result: ResultBuilder,
    input: Placed<ActionsInput>,
    work: (offer: Offer) => Promise<T>,
  ): Promise<T> {
    const document = await this.languages.open(result, input.file);
    const range = await rangeOf(result, this.languages, document, input);
    return this.checker.withDiagnostics(result, document, async () => {
      const all = await findActions(result, document, range);
      return work({ document, range, all, actions: all.filter((it) => !isSnippetOrChat(it)) });
    });
  }
}

/** The action with this title, with its edit worked out. */
async function pick(
  result: ResultBuilder,
  { document, range, actions, all }: Offer,
  title: string,
): Promise<Action> {
  const isWanted = (action: Action): boolean =>
    [action.title, printAction(action)].includes(title) && !isSnippetOrChat(action);
  const index = all.findIndex(isWanted);
  const action =
    index >= 0 && (await findActions(result, document, range, undefined, index + 1)).find(isWanted);
  if (action) return action;
  const offer = actions.length > 0 ? 'These are:' : 'None is offered there.';
  throw new Error(
    [`No code action is titled "${title}". ${offer}`, ...actions.map(printAction)].join('\n'),
  );
}

async function previewOf(result: ResultBuilder, action: Action): Promise<ChangeSet | undefined> {
  const { changes, command } = await planAction(result, action);
  if (!command) return changes;
  throw new Error(`"${action.title}" runs a command, whose edits are known only afterwards.`);
}

function wholeOf(document: vscode.TextDocument): vscode.Range {
  return document.validateRange(new vscode.Range(0, 0, document.lineCount, 0));
}

/** With `resolved`, that many of the first actions come with their edits worked out. */
async function findActions(
  result: ResultBuilder,
  { uri }: vscode.TextDocument,
  range: vscode.Range,
  kind?: string,
  resolved?: number,
): Promise<Action[]> {
  const selection = new vscode.Selection(range.start, range.end);
  const command = 'vscode.executeCodeActionProvider';
  return (await result.ask<Action[]>(command, uri, selection, kind, resolved)) ?? [];
}

function kindOf(action: Action): string | undefined {
  return 'kind' in action ? action.kind?.value : undefined;
}

function printAction(action: Action): string {
  const notes = [
    kindOf(action),
    'isPreferred' in action && action.isPreferred && 'preferred',
  ].filter(Boolean);
  return notes.length > 0 ? `${action.title} [${notes.join(', ')}]` : action.title;
}

async function rangeOf(
  result: ResultBuilder,
  languages: Languages,
  document: vscode.TextDocument,
  input: Placed<ActionsInput>,
): Promise<vscode.Range> {
  const { line, column, symbol, end_line: endLine } = input;
  const lines = linesOf(document);
  const isWholeLine = line !== undefined && column === undefined && symbol === undefined;
  const start = isWholeLine
    ? new vscode.Position(line - 1, Math.max(lineAt(lines, line).search(/\S/), 0))
    : await locate(result, languages, document, input);
  const last = endLine ?? (isWholeLine ? line : undefined);
  if (last === undefined) return new vscode.Range(start, start);
  if (last <= start.line) throw new Error(`end_line is before line ${start.line + 1}.`);
  return new vscode.Range(start, new vscode.Position(last - 1, lineAt(lines, last).length));
}
