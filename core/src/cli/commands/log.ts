import { inert, visible } from '@vscode-mcp/base';
import { describeOutcome, formatDuration, type RecordEntry } from '../../window/record/entry';
import { RecordFolder } from '../../window/record/record-folder';
import { StateFolder } from '../../state/state-folder';
import { print } from '../output';

export function log({ json }: { json?: boolean }): void {
  const directory = process.cwd();
  const entries = RecordFolder.holding(new StateFolder(), directory)
    .flatMap((folder) => folder.read())
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  if (entries.length === 0) {
    return console.error(
      `No calls are recorded for a workspace that holds ${directory}. Run this in a folder that agents have worked in.`,
    );
  }
  print(entries.map(json ? asJson : asText).join('\n'));
}

function asJson({
  version,
  id,
  pid,
  hasCommand,
  hasEdits,
  isDescribed,
  ...shown
}: RecordEntry): string {
  return JSON.stringify(shown);
}

function asText(entry: RecordEntry): string {
  const { time, client, tool, summary, target, files, decision, outcome, durationMs } = entry;
  // Swedish writes a date as ISO does, and this is the local time.
  const when = new Date(time).toLocaleString('sv');
  const unnamed = files.filter((file) => !summary.includes(file));
  const touched = entry.hasEdits ? `changed ${files.join(', ')}` : unnamed.join(', ');
  const what = [summary, target, touched];
  const grounds = outcome === 'refused' || /^no/.test(decision) ? [] : [decision];
  const how = [describeOutcome(entry), ...grounds, formatDuration(durationMs)].join(', ');
  const said = what
    .flatMap((part) => (part ? visible(part).replaceAll('\n', '\\n') : []))
    .join(' | ');
  return [when, inert(client), inert(tool), said, `(${how})`].filter(Boolean).join('  ');
}
