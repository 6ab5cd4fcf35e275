import type { CallContext, Preparation } from '@vscode-mcp/api';
import { Describe } from '@vscode-mcp/base';
import { IsInt, IsNotEmpty, IsOptional, IsString, Min } from 'class-validator';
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

export class PositionInput extends LineInput {
  @IsOptional()
  @IsInt()
  @Min(1)
  column?: number;

  @Describe('A name in the file, instead of column')
  @IsOptional()
  @IsString()
  @IsNotEmpty()
  symbol?: string;
}

export function readsFile<Input extends FileInput>(
  { file }: Input,
  context: CallContext,
): Preparation {
  const path = context.resolvePath(file);
  return { reads: wasPointedAt(path) && !context.isPrivate(path) ? [] : [path] };
}
