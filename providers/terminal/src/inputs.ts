import { Describe } from '@vscode-mcp/base';
import {
  IsBoolean,
  IsIn,
  IsInt,
  IsNotEmpty,
  IsObject,
  IsOptional,
  IsString,
  MaxLength,
  Min,
} from 'class-validator';
import type { EngineChoice } from './launcher';

const MAX_COMMAND_CHARS = 1_000_000;
const MAX_TEXT_CHARS = 100_000;

export class TargetInput {
  @Describe('Default: the one you used last.')
  @IsOptional()
  @IsString()
  terminal_name?: string;
}

export class CreateInput {
  @Describe('The name; _1, _2... is added if it is taken.')
  @IsString()
  @IsNotEmpty()
  @MaxLength(100)
  name_prefix!: string;

  @Describe('Default: the workspace folder.')
  @IsOptional()
  @IsString()
  cwd?: string;

  @Describe("Path or profile name. Default: the user's shell.")
  @IsOptional()
  @IsString()
  shell?: string;

  @Describe('Variables to add.', { additionalProperties: { type: 'string' } })
  @IsOptional()
  @IsObject()
  env?: Record<string, string>;

  @Describe("shell: the editor's shell integration. pty: any shell. Default auto.")
  @IsIn(['auto', 'shell', 'pty'])
  engine: EngineChoice = 'auto';
}

export class RunInput {
  @Describe('A command or a multi-line script.')
  @IsString()
  @IsNotEmpty()
  @MaxLength(MAX_COMMAND_CHARS)
  command!: string;

  @Describe('Default: an idle terminal of your own, made if needed (up to 8).')
  @IsOptional()
  @IsString()
  terminal_name?: string;

  @Describe('How long to wait, default 300000. The command is never killed.')
  @IsOptional()
  @IsInt()
  @Min(0)
  timeout_ms?: number;

  @Describe('false returns once it has started, as for a server. Default true.')
  @IsBoolean()
  wait: boolean = true;
}

export class WaitInput extends TargetInput {
  @Describe('Default 300000.')
  @IsOptional()
  @IsInt()
  @Min(0)
  timeout_ms?: number;

  @Describe('Return early once this literal text appears in new output.')
  @IsOptional()
  @IsString()
  @IsNotEmpty()
  @MaxLength(1000)
  until?: string;
}

export class SendInput extends TargetInput {
  @Describe('Control characters go raw or spelled, as \\x03 (Ctrl+C) or \\x04, and get no Enter.')
  @IsString()
  @MaxLength(MAX_TEXT_CHARS)
  text!: string;

  @Describe('Press Enter after it. Default true.')
  @IsBoolean()
  add_newline: boolean = true;
}

export class ReadInput extends TargetInput {
  @Describe('Only the last N lines.')
  @IsOptional()
  @IsInt()
  @Min(1)
  lines?: number;

  @Describe('Skip this many lines from the end. Default 0.')
  @IsInt()
  @Min(0)
  offset: number = 0;
}
