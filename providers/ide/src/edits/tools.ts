import type { CallContext, Preparation, Tool } from '@vscode-mcp/api';
import { defineTool } from '@vscode-mcp/kit';
import { IsBoolean, IsNotEmpty, IsOptional, IsString } from 'class-validator';
import { Answer } from '../answer';
import type { Checker } from '../diagnostics/checker';
import { FileInput, PositionInput } from '../inputs';
import type { Languages } from '../languages/languages';
import { ActionsInput, CodeActions } from './code-actions';
import { format } from './format';
import { rename } from './rename';
import { saveAllTool } from './save-all';

class RenameInput extends PositionInput {
  @IsString()
  @IsNotEmpty()
  new_name!: string;

  @IsOptional()
  @IsBoolean()
  dry_run?: boolean;
}

export function editTools(languages: Languages, checker: Checker): Tool[] {
  const actions = new CodeActions(languages, checker);
  const turns = new Map<string, Promise<unknown>>();

  /** Edits to one file take turns, so that each starts from the text that the last one left. */
  async function inTurn(file: string, work: () => Promise<string>): Promise<string> {
    const turn = Promise.allSettled([turns.get(file)]).then(work);
    turns.set(file, turn);
    try {
      return await turn;
    } finally {
      if (turns.get(file) === turn) turns.delete(file);
    }
  }

  function fileTool(
    name: string,
    description: string,
    run: (answer: Answer, file: string) => Promise<string>,
  ): Tool {
    return defineTool({
      name,
      description,
      effect: 'write',
      input: FileInput,
      prepare: writesFile,
      run: ({ file }, call) => inTurn(call.resolvePath(file), () => run(new Answer(call), file)),
    });
  }

  return [
    defineTool({
      name: 'rename_symbol',
      description:
        'Renames the symbol at a position in every file or in none, saves, and lists the files. dry_run only lists. Like all edits, it refuses files in which the person has unsaved edits.',
      effect: 'write',
      input: RenameInput,
      prepare: (input, context) =>
        input.dry_run ? { effect: 'read' } : writesFile(input, context),
      run: (input, call) =>
        inTurn(call.resolvePath(input.file), () =>
          rename(new Answer(call), languages, input, input.new_name, input.dry_run ?? false),
        ),
    }),
    defineTool({
      name: 'code_actions',
      description:
        'Lists the quick fixes and refactorings at a position, or on a whole line if only line is given. With apply, applies one and saves.',
      effect: 'write',
      input: ActionsInput,
      prepare: (input, context) =>
        input.apply === undefined ? { effect: 'read' } : writesFile(input, context),
      run(input, call) {
        const work = (): Promise<string> => actions.atPosition(new Answer(call), input);
        return input.apply === undefined ? work() : inTurn(call.resolvePath(input.file), work);
      },
    }),
    fileTool(
      'format_document',
      "Formats a file with the editor's formatter and settings, and saves it.",
      (answer, file) => format(answer, languages, file),
    ),
    fileTool(
      'organize_imports',
      "Sorts a file's imports, drops unused ones, and saves it.",
      (answer, file) =>
        actions.applySource(answer, file, 'source.organizeImports', 'organize imports'),
    ),
    fileTool(
      'fix_all',
      'Applies every safe automatic fix to a file, and saves it.',
      (answer, file) => actions.applySource(answer, file, 'source.fixAll', 'fix anything'),
    ),
    saveAllTool(languages.history),
  ];
}

function writesFile({ file }: FileInput, context: CallContext): Preparation {
  return { writes: [context.resolvePath(file)] };
}
