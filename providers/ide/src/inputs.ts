import type { Call, CallContext, Preparation } from '@vscode-mcp/api';
import { Needed, Optional } from '@vscode-mcp/base';
import { ResultBuilder } from './result-builder';
import { wasPointedAt } from './workspace/pointed-files';

export class FileInput {
  @Needed('non-empty string')
  file!: string;
}

export class LineInput extends FileInput {
  @Optional('from 1')
  line?: number;
}

export class PositionInput {
  @Optional('non-empty string')
  file?: string;

  @Optional('from 1')
  line?: number;

  @Optional('from 1')
  column?: number;

  @Optional('non-empty string', 'For column. If unique, needs no file')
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
