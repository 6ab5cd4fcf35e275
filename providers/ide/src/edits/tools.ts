import type { Call, CallContext, Preparation, Tool } from '@vscode-mcp/api';
import {
  attempt,
  ConcurrentWrite,
  defineTool,
  filesUnder,
  Needed,
  Optional,
} from '@vscode-mcp/base';
import * as vscode from 'vscode';
import type { Checker } from '../diagnostics/checker';
import { moved } from '../files/change-set';
import { FileInput, PositionInput, readsFile, type Placed } from '../inputs';
import type { Languages } from '../languages/languages';
import { placeInput } from '../navigation/declaration';
import { ResultBuilder } from '../result-builder';
import { positionAt, wordAt } from '../text/positions';
import type { UseFinder } from '../uses/use-finder';
import { readLines } from '../workspace/documents';
import { stampOf } from '../workspace/stamp';
import { ActionsInput, CodeActions } from './code-actions';
import { planFormat } from './format';
import { noteOldName, noteOldPath } from './leftovers';
import { planMove } from './move';
import type { Move } from './moved-imports';
import { withPreview } from './preview';
import { planRename } from './rename';
import { saveAllTool } from './save-all';
import { describeChanges, type Saver } from './saving';

const MAX_ATTEMPTS = 3;
const ORGANIZE = 'source.organizeImports';

class RenameInput extends PositionInput {
  @Needed('non-empty string')
  new_name!: string;

  @Optional('boolean')
  dry_run?: boolean;

  @Optional('boolean', 'Rename though some uses cannot be settled')
  allow_incomplete?: boolean;
}

class MoveInput {
  @Needed('non-empty string')
  from!: string;

  @Needed('non-empty string', 'The whole new path')
  to!: string;

  @Optional('boolean')
  dry_run?: boolean;
}

export function editTools(
  languages: Languages,
  checker: Checker,
  uses: UseFinder,
  saver: Saver,
): Tool[] {
  const actions = new CodeActions(languages, checker, saver);
  const turns = new Map<string, Promise<unknown>>();

  /**
   * Edits to one file take turns, so that each starts from the text that the last one left. One
   * that another writer overtakes is worked out again, while `mayRepeat` holds.
   */
  async function inTurn(
    call: Call,
    work: (result: ResultBuilder, subject: string) => Promise<string>,
    mayRepeat = (): boolean => true,
  ): Promise<string> {
    const subject = call.plan.writes![0]!;
    const attempt = (count: number): Promise<string> =>
      work(new ResultBuilder(call), subject).catch((error: unknown) => {
        if (!(error instanceof ConcurrentWrite)) throw error;
        if (count < MAX_ATTEMPTS && mayRepeat()) return attempt(count + 1);
        throw new Error(`${error.message} Try again.`, { cause: error });
      });
    const turn = Promise.allSettled([turns.get(subject)]).then(() => attempt(1));
    turns.set(subject, turn);
    try {
      return await turn;
    } finally {
      if (turns.get(subject) === turn) turns.delete(subject);
    }
  }

  return [
    defineTool<RenameInput, Placed<RenameInput>>({
      name: 'rename_symbol',
      alwaysLoad: true,
      description:
        'Use it instead of search and replace. Renames a symbol in every file or in none, and saves. dry_run only lists. Like all edits, it refuses files with unsaved text.',
      effect: 'write',
      input: RenameInput,
      async prepare(given, context) {
        const input = await placeInput(languages, given, context);
        const change = `${await oldNameOf(input, context)} to ${input.new_name}`;
        if (input.dry_run) {
          const summary = `Dry run: rename ${change}`;
          return { ...readsFile(input, context), summary, effect: 'read', plan: input };
        }
        const plan = writesFile(input, context, `Rename ${change}`);
        return withPreview(
          { ...plan, plan: input },
          context,
          async (result) => (await planRename(result, languages, uses, input)).changes,
        );
      },
      async run(_given, call, input) {
        if (input.dry_run) {
          const result = new ResultBuilder(call);
          const { changes, what } = await planRename(result, languages, uses, input);
          return result.text(`Would rename ${what}:\n${describeChanges(result, changes)}`);
        }
        // In a file that has changed, the same line may hold another symbol.
        const stamp = stampOf(call.plan.writes![0]!);
        const isInPlace = (): boolean =>
          input.line === undefined || stampOf(call.plan.writes![0]!) === stamp;
        const rename = async (result: ResultBuilder, subject: string): Promise<string> => {
          const { changes, what, oldName, isLocal } = await planRename(result, languages, uses, {
            ...input,
            file: subject,
          });
          const saved = await saver.save(result, changes, subject);
          if (saved && oldName) await noteOldName(result, subject, oldName, isLocal);
          return result.text(
            saved
              ? `Renamed ${what}, and saved:\n${saved}`
              : 'Nothing to change: that is its name.',
          );
        };
        return inTurn(call, rename, isInPlace);
      },
    }),
    defineTool<MoveInput, Move>({
      name: 'move_file',
      description:
        'Use it instead of mv. Moves or renames a file or a folder, updates the imports, and saves. dry_run only lists.',
      effect: 'write',
      input: MoveInput,
      async prepare(input, context) {
        const move = { from: context.resolvePath(input.from), to: context.resolvePath(input.to) };
        const change = `${context.displayPath(move.from)} to ${context.displayPath(move.to)}`;
        if (input.dry_run)
          return { summary: `Dry run: move ${change}`, effect: 'read', plan: move };
        const summary = `Move ${change}, and update its imports`;
        // Under another name, a private file could be read unasked.
        const reads = (await filesUnder(move.from)).filter(
          (file) => context.isPrivate(file) && !context.isPrivate(moved(file, move.from, move.to)),
        );
        const plan = { summary, reads, writes: [move.from, move.to], plan: move };
        return withPreview(plan, context, (result) => planMove(result, languages, move));
      },
      async run({ dry_run: isDryRun }, call, move) {
        if (isDryRun) {
          const result = new ResultBuilder(call);
          const changes = await planMove(result, languages, move);
          return result.text(`Would change:\n${describeChanges(result, changes)}`);
        }
        return inTurn(call, async (result) => {
          const changes = await planMove(result, languages, move);
          const saved = await saver.save(result, changes, move.from);
          await noteOldPath(result, move);
          return result.text(`Moved, and saved:\n${saved}`);
        });
      },
    }),
    defineTool<ActionsInput, Placed<ActionsInput>>({
      name: 'code_actions',
      description:
        'Lists the quick fixes and refactorings at a position, or on a whole line if only line is given. With apply, applies one and saves.',
      effect: 'write',
      input: ActionsInput,
      async prepare(given, context) {
        const input = await placeInput(languages, given, context);
        if (input.apply === undefined)
          return { ...readsFile(input, context), effect: 'read', plan: input };
        const plan = { ...writesFile(input, context, `Apply "${input.apply}"`), plan: input };
        return withPreview(plan, context, (result) => actions.previewAt(result, input));
      },
      run(_given, call, input) {
        if (input.apply === undefined) return actions.list(new ResultBuilder(call), input);
        return inTurn(
          call,
          (result, file) => actions.applyAt(result, { ...input, file }),
          () => false,
        );
      },
    }),
    defineTool({
      name: 'format_document',
      description: "Formats a file with the editor's formatter and settings, and saves it.",
      effect: 'write',
      input: FileInput,
      prepare: (input, context) =>
        withPreview(writesFile(input, context, 'Format'), context, (result) =>
          planFormat(result, languages, input.file),
        ),
      run: (_input, call) =>
        inTurn(call, async (result, file) => {
          const saved = await saver.save(result, await planFormat(result, languages, file), file);
          const unchanged = `Nothing to change: ${call.displayPath(file)} is formatted already.`;
          return result.text(saved ? `Formatted, and saved:\n${saved}` : unchanged);
        }),
    }),
    defineTool({
      name: 'organize_imports',
      description: "Sorts a file's imports, drops unused ones, and saves it.",
      effect: 'write',
      input: FileInput,
      prepare: (input, context) =>
        withPreview(writesFile(input, context, 'Organize the imports'), context, (result) =>
          actions.previewSource(result, input.file, ORGANIZE),
        ),
      run: (_input, call) =>
        inTurn(call, (result, file) =>
          actions.applySource(result, file, ORGANIZE, 'organize imports'),
        ),
    }),
    defineTool({
      name: 'fix_all',
      description: 'Applies every safe automatic fix to a file, and saves it.',
      effect: 'write',
      input: FileInput,
      // Each fix is worked out from the text that the last one left, so there is no preview.
      prepare: (input, context) => writesFile(input, context, 'Apply all automatic fixes'),
      run: (_input, call) =>
        inTurn(
          call,
          (result, file) => actions.applySource(result, file, 'source.fixAll', 'fix anything'),
          () => false,
        ),
    }),
    saveAllTool(languages.history),
  ];
}

/** For the request and the record. Nobody has approved a read yet, so a private file stays shut. */
async function oldNameOf(input: Placed<RenameInput>, context: CallContext): Promise<string> {
  const { symbol, line, column } = input;
  if (symbol !== undefined) return symbol;
  const path = context.resolvePath(input.file);
  const lines = context.isPrivate(path) ? undefined : await readLines(vscode.Uri.file(path));
  const word =
    lines && line && column && attempt(() => wordAt(lines, positionAt(lines, line, column)));
  return word || `the name on line ${line}`;
}

function writesFile({ file }: FileInput, context: CallContext, job: string): Preparation {
  const path = context.resolvePath(file);
  return { summary: `${job}: ${context.displayPath(path)}`, writes: [path] };
}
