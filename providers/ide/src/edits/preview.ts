import type { Call, CallContext, FileEdit, Preparation } from '@vscode-mcp/api';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { AT_ONCE, inBatches } from '../batches';
import type { ChangeSet } from '../files/change-set';
import { resultBeforeRun } from '../inputs';
import type { ResultBuilder } from '../result-builder';
import { compareText } from '../text/listing';
import { textIn } from '../workspace/documents';

/** For each plan, the diff that the person was last shown. */
const shown = new WeakMap<Preparation, readonly FileEdit[]>();

/** Adds to a plan the means to show its edit before it is approved. */
export function withPreview<Prepared extends Preparation>(
  plan: Prepared,
  context: CallContext,
  work: (result: ResultBuilder) => Promise<ChangeSet | undefined>,
): Prepared {
  const preview = async (): Promise<FileEdit[]> => {
    const changes = await work(resultBeforeRun(context));
    const edits = changes ? await textsOf(changes) : [];
    shown.set(plan, edits);
    return edits;
  };
  return Object.assign(plan, { preview });
}

/** @throws If the person approved a diff, and this is another. */
export function requireAsShown({ plan }: Call, edits: readonly FileEdit[]): void {
  if (!shown.has(plan) || isDeepStrictEqual(shown.get(plan), edits)) return;
  throw new Error(
    'Nothing was changed: the files have changed since the person looked at this edit. Call again.',
  );
}

/** The change as texts, for a diff. A moved file is gone from one path and new at another. */
export async function textsOf({ changes, moves }: ChangeSet): Promise<FileEdit[]> {
  const edits = await inBatches(changes, AT_ONCE.reads, async ({ file, origin, before, after }) => {
    const uri = vscode.Uri.file(origin);
    const [old, now] = [await textIn(uri, before), await textIn(uri, after)];
    if (file === origin || !before) return [{ path: file, before: old, after: now }];
    return [
      { path: origin, before: old },
      { path: file, after: now },
    ];
  });
  const unedited = moves.filter(({ path }) => !changes.some(({ file }) => file === path));
  return [
    ...edits.flat(),
    ...unedited.flatMap(({ from, path }) => [
      { path: from, before: '' },
      { path, after: '' },
    ]),
  ].sort((a, b) => compareText(a.path, b.path));
}
