import path from 'node:path';
import { fieldsOf, type Git } from './git';
import { stampOf, statsOf } from './stamps';

/** What git itself made of a file, on its way to another commit. No oid stands for no file. */
export interface MovedFile {
  readonly from?: string;
  readonly to?: string;
  /** A reset may leave the file alone, and a merge may have stopped short of it. */
  readonly isCertain: boolean;
}

interface Move {
  readonly from: string;
  to: string;
  isCertain: boolean;
}

const BRINGS_FILES = /^(checkout|pull|rebase|merge|reset)\b/;
const MAX_ENTRIES = 1000;

/** Tells a checkout, pull or rebase from a commit, by git's own log of where HEAD has been. */
export class HeadMoves {
  private stamp?: string;
  private seen: string[] = [];

  constructor(
    private readonly folder: string,
    private readonly git: Git,
    private readonly gitFolder: string,
  ) {}

  /** The files that git has brought since this was last asked. */
  async take(): Promise<Map<string, MovedFile>> {
    const files = new Map<string, MovedFile>();
    for (const { from, to, isCertain } of await this.newMoves()) {
      const flags = ['-r', '-z', '--no-renames', '--relative'];
      const fields = fieldsOf(await this.git(['diff-tree', ...flags, from, to, '--']));
      for (let at = 0; at < fields.length; at += 2) {
        const [, , was, is] = fields[at]!.split(' ').map((it) =>
          /^0+$/.test(it) ? undefined : it,
        );
        const file = path.join(this.folder, fields[at + 1]!);
        files.set(file, { from: (files.get(file) ?? { from: was }).from, to: is, isCertain });
      }
    }
    return files;
  }

  private async newMoves(): Promise<Move[]> {
    const stamps = ['MERGE_HEAD', 'logs/HEAD', 'reftable/tables.list'].map((name) =>
      stampOf(statsOf(path.join(this.gitFolder, name))),
    );
    const [earlier, seen] = [this.stamp, this.seen];
    this.stamp = stamps.join();
    if (earlier === this.stamp) return [];
    const format = ['--date=unix', '--format=%H %gd %gs', '--no-show-signature'];
    const log = await this.git(['log', '-g', `-${MAX_ENTRIES}`, ...format, 'HEAD', '--']);
    const entries = (this.seen = `${log ?? ''}`.split('\n').filter(Boolean));
    if (earlier === undefined) return [];

    // Entries have no ids, and two can be alike. The new ones are those before the old list.
    const count = entries.findIndex((_, at) =>
      entries.slice(at).every((entry, index) => entry === seen[index]),
    );
    const moves: Move[] = [];
    let open: Move | undefined;
    for (let at = count - 1; at >= 0; at--) {
      const [to, , ...words] = entries[at]!.split(' ');
      const kind = BRINGS_FILES.exec(words.join(' '))?.[1];
      if (kind && !open)
        moves.push((open = { from: entries[at + 1]!.split(' ')[0]!, to: to!, isCertain: true }));
      if (kind && open) Object.assign(open, { to, isCertain: open.isCertain && kind !== 'reset' });
      else open = undefined;
    }
    // A merge that stops at a conflict has brought its other files, and has not moved HEAD.
    if (stamps[0]) moves.push({ from: 'HEAD', to: 'MERGE_HEAD', isCertain: false });
    return moves;
  }
}
