import { Needed, Optional } from '@vscode-mcp/base';
import { MaxLength } from 'class-validator';

const MAX_SOURCE_CHARS = 1_000_000;

class FileInput {
  @Needed('non-empty string')
  file!: string;
}

export class ReadInput extends FileInput {
  @Optional('from 1', 'From 1. Default: all.')
  cell?: number;
}

export class RunInput extends ReadInput {
  @Optional('from 0')
  timeout_ms: number = 300_000;
}

export class EditInput extends FileInput {
  @Needed(['replace', 'insert', 'delete'])
  action!: 'replace' | 'insert' | 'delete';

  @Needed('from 1', 'From 1. An inserted cell gets this number.')
  cell!: number;

  @Optional('string', "The cell's whole text.")
  @MaxLength(MAX_SOURCE_CHARS)
  source?: string;

  @Optional(['code', 'markdown'])
  kind?: 'code' | 'markdown';
}
