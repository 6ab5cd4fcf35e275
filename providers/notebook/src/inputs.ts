import { Describe } from '@vscode-mcp/base';
import { IsIn, IsInt, IsNotEmpty, IsOptional, IsString, MaxLength, Min } from 'class-validator';

const MAX_SOURCE_CHARS = 1_000_000;

class FileInput {
  @IsString()
  @IsNotEmpty()
  file!: string;
}

export class ReadInput extends FileInput {
  @Describe('From 1. Default: all.')
  @IsOptional()
  @IsInt()
  @Min(1)
  cell?: number;
}

export class RunInput extends ReadInput {
  @IsInt()
  @Min(0)
  timeout_ms: number = 300_000;
}

export class EditInput extends FileInput {
  @IsIn(['replace', 'insert', 'delete'])
  action!: 'replace' | 'insert' | 'delete';

  @Describe('From 1. An inserted cell gets this number.')
  @IsInt()
  @Min(1)
  cell!: number;

  @Describe("The cell's whole text.")
  @IsOptional()
  @IsString()
  @MaxLength(MAX_SOURCE_CHARS)
  source?: string;

  @IsOptional()
  @IsIn(['code', 'markdown'])
  kind?: 'code' | 'markdown';
}
