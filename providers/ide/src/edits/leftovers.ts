// No server looks in documents, strings or configuration, so after an edit the text is searched.
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { AT_ONCE, inBatches } from '../batches';
import { ResultBuilder } from '../result-builder';
import { filesMentioning } from '../search/workspace-search';
import { LINE_BREAK, occurrences } from '../text/positions';
import { foldersAround, inOtherCheckout } from '../workspace/checkouts';
import type { Move } from './moved-imports';
import { oldSpellings } from './old-paths';

const MAX_NAMED = 20;

interface OldText {
  /** For the agent. */
  readonly label: string;
  /** Every line that has the old text has this word. */
  readonly word: string;
  isOn(line: string): boolean;
}

/** @param isLocal Other files then cannot mean it. */
export function noteOldName(
  result: ResultBuilder,
  subject: string,
  word: string,
  isLocal: boolean,
): Promise<void> {
  const isOn = (line: string): boolean => !occurrences([line], word).next().done;
  return note(result, subject, { label: `"${word}"`, word, isOn }, isLocal);
}

export function noteOldPath(result: ResultBuilder, { from, to }: Move): Promise<void> {
  const isFolder = statSync(to, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const { word, pattern } = oldSpellings(result.path(from), result.path(to), isFolder);
  return note(result, to, { label: 'the old path', word, isOn: (line) => pattern.test(line) });
}

async function note(
  result: ResultBuilder,
  subject: string,
  { label, word, isOn }: OldText,
  isLocal = false,
): Promise<void> {
  const { call } = result;
  const isForeign = inOtherCheckout(subject);
  const scope = { folders: foldersAround(subject, call.folders), isWhole: true };
  // The edit is made, so nothing here may fail the call.
  const search = new ResultBuilder(call);
  const files = isLocal
    ? [subject]
    : await filesMentioning(search, [word], scope).catch(() => undefined);
  if (!files || search.blockerCount > 0)
    result.remark(`the search for ${label} did not end: try find_in_files`);

  const open = (files ?? []).filter((file) => !call.isPrivate(file) && !isForeign(file));
  const found = await inBatches(open, AT_ONCE.reads, async (file) => {
    const text = await readFile(file, 'utf8').catch(() => '');
    const line = text.split(LINE_BREAK).findIndex(isOn);
    return line < 0 ? [] : [`${result.path(file)}:${line + 1}`];
  });
  const places = found.flat();
  if (places.length === 0) return;
  const rest = places.length > MAX_NAMED ? ` and ${places.length - MAX_NAMED} more files` : '';
  result.remark(`${label} remains in ${places.slice(0, MAX_NAMED).join(', ')}${rest}`);
}
