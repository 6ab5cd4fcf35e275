import type { Call, CallContext, Preparation } from '@vscode-mcp/api';
import { Describe } from '@vscode-mcp/base';
import { IsInt, IsNotEmpty, IsOptional, IsString, Min } from 'class-validator';
import { ResultBuilder } from './result-builder';
import { wasPointedAt } from './workspace/pointed-files';

export class FileInput {
  @IsString()
  @IsNotEmpty()
  file!: string;
}

export class LineInput extends FileInput {
  @IsOptional()
  @IsInt()
  @Min(1)
  line?: number;
}

export class PositionInput {
  @IsOptional()
  @IsString()
  @IsNotEmpty()
  file?: string;

  @IsOptional()
  @IsInt()
  @Min(1)
  line?: number;

  @IsOptional()
  @IsInt()
  @Min(1)
  column?: number;

  @Describe('Instead of column. If unique, needs no file')
  @IsOptional()
  @IsString()
  @IsNotEmpty()
  symbol?: string;
}

/** An input whose file is known, though it may have been left out. */
export type Placed<Input extends PositionInput> = Input & FileInput;

/** For the work before approval, which needs no more of a call than this. */
export function resultBeforeRun(context: CallContext): ResultBuilder {
  return new ResultBuilder({ ...context, progress: () => undefined } as unknown as Call);
}

export function readsFile<Input extends FileInput>(
  { file }: Input,
  context: CallContext,
): Preparation {
  const path = context.resolvePath(file);
  return { reads: wasPointedAt(path) && !context.isPrivate(path) ? [] : [path] };
}
