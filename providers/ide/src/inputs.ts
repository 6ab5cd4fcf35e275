import type { CallContext, Preparation } from '@vscode-mcp/api';
import { Needed, Optional } from '@vscode-mcp/base';
import { wasPointedAt } from './workspace/pointed-files';

export class FileInput {
  @Needed('non-empty string')
  file!: string;
}

export class LineInput extends FileInput {
  @Optional('from 1')
  line?: number;
}

export class PositionInput extends LineInput {
  @Optional('from 1')
  column?: number;

  @Optional('non-empty string', 'A name in the file, instead of column')
  symbol?: string;
}

export function readsFile<Input extends FileInput>(
  { file }: Input,
  context: CallContext,
): Preparation {
  const path = context.resolvePath(file);
  return { reads: wasPointedAt(path) && !context.isPrivate(path) ? [] : [path] };
}
