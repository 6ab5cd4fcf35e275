import { Needed, Optional } from '@vscode-mcp/base';
import { MaxLength } from 'class-validator';
import type { EngineChoice } from './launcher';

const MAX_COMMAND_CHARS = 1_000_000;
const MAX_TEXT_CHARS = 100_000;

export class TargetInput {
  @Optional('string', 'Default: your last.')
  terminal_name?: string;
}

export class CreateInput {
  @Needed('non-empty string', 'The name; _1, _2... is added if it is taken.')
  @MaxLength(100)
  name_prefix!: string;

  @Optional('string', 'Default: the workspace folder.')
  cwd?: string;

  @Optional('string', "Path or profile name. Default: the user's shell.")
  shell?: string;

  @Optional('object', 'Variables to add.', { additionalProperties: { type: 'string' } })
  env?: Record<string, string>;

  @Optional(['auto', 'shell', 'pty'], "shell: the editor's shell integration. pty: any shell.")
  engine: EngineChoice = 'auto';
}

export class RunInput {
  @Needed('non-empty string', 'A command or a multi-line script.')
  @MaxLength(MAX_COMMAND_CHARS)
  command!: string;

  @Optional('string', 'Default: an idle terminal of your own, made if needed (up to 8).')
  terminal_name?: string;

  @Optional('from 0', 'How long to wait, default 300000. The command is never killed.')
  timeout_ms?: number;

  @Optional('boolean', 'false returns once it has started, as for a server.')
  wait: boolean = true;
}

export class WaitInput extends TargetInput {
  @Optional('from 0', 'Default 300000.')
  timeout_ms?: number;

  @Optional('non-empty string', 'Return early once this literal text appears in new output.')
  @MaxLength(1000)
  until?: string;
}

export class SendInput extends TargetInput {
  @Needed(
    'string',
    'Control characters go raw or spelled, as \\x03 (Ctrl+C) or \\x04, and get no Enter.',
  )
  @MaxLength(MAX_TEXT_CHARS)
  text!: string;

  @Optional('boolean', 'Press Enter after it.')
  add_newline: boolean = true;
}

export class ReadInput extends TargetInput {
  @Optional('from 1', 'Only the last N lines.')
  lines?: number;

  @Optional('from 0', 'Skip this many lines from the end.')
  offset: number = 0;
}
