// Changes one cell in the text of an .ipynb file. Every other character stays as it was.
import { findNodeAtLocation, getNodeValue, parseTree, type Node } from 'jsonc-parser';

export interface StoredCell {
  readonly id?: string;
  readonly source: string;
}

/** What a cell is to become. What is left out stays. */
export interface CellChange {
  readonly kind?: 'code' | 'markdown';
  readonly source?: string;
}

/** The members that only one kind of cell may have, with the values that a new cell gets. */
const CODE_MEMBERS = { execution_count: null, outputs: [] };
const NOT_IN = { code: ['attachments'], markdown: Object.keys(CODE_MEMBERS) };

export class StoredCells {
  readonly cells: readonly StoredCell[];
  /** The format has them from version 4.5 on. */
  readonly hasIds: boolean;
  private readonly nodes: readonly Node[];
  /** Both are empty in a file of one line. */
  private readonly eol: string;
  private readonly unit: string;

  private constructor(
    private readonly text: string,
    root: Node,
    list: Node,
  ) {
    this.nodes = list.children!;
    this.cells = this.nodes.map((node) => ({
      id: valueAt(node, 'id') as string | undefined,
      source: [valueAt(node, 'source') ?? ''].flat().join(''),
    }));
    this.hasIds = Number(valueAt(root, 'nbformat_minor')) >= 5;
    [, this.eol = '', this.unit = ''] = /^(\r?\n)([ \t]*)/.exec(text.slice(root.offset + 1)) ?? [];
  }

  /** Nothing for a file with no cell. */
  static of(text: string): StoredCells | undefined {
    const root = parseTree(text.replace(/^\uFEFF/, ' '));
    const list = root && findNodeAtLocation(root, ['cells']);
    return list?.children?.length ? new StoredCells(text, root!, list) : undefined;
  }

  replace(index: number, { kind, source }: CellChange): string {
    const cell = this.nodes[index]!;
    const values: Record<string, unknown> = {};
    if (source !== undefined)
      values.source = typeof valueAt(cell, 'source') === 'string' ? source : linesOf(source);
    const changesKind = kind !== undefined && kind !== valueAt(cell, 'cell_type');
    if (changesKind) Object.assign(values, { cell_type: kind }, kind === 'code' && CODE_MEMBERS);

    const members = cell.children!;
    const margin = this.marginOf(members[0] ?? cell);
    const keyOf = (member: Node): string => member.children![0]!.value as string;
    const kept = members
      .filter((member) => !changesKind || !NOT_IN[kind].includes(keyOf(member)))
      .map((member) => {
        const [key, value] = [keyOf(member), member.children![1]!];
        const now = key in values ? this.format(values[key], margin) : this.slice(value);
        return { key, text: this.text.slice(member.offset, value.offset) + now };
      });
    for (const key of Object.keys(values).filter((it) => !kept.some((each) => each.key === it))) {
      const next = kept.findIndex((each) => each.key > key);
      const text = `"${key}":${this.eol && ' '}${this.format(values[key], margin)}`;
      kept.splice(next < 0 ? kept.length : next, 0, { key, text });
    }
    const [from, to] = members[0]
      ? [members[0].offset, endOf(members.at(-1)!)]
      : [cell.offset + 1, cell.offset + 1];
    const pieces = kept.map(({ text }, at) => (at > 0 ? this.gapBefore(members, at) : '') + text);
    return this.splice(from, to, pieces.join(''));
  }

  insert(index: number, { kind = 'code', source = '' }: CellChange, id?: string): string {
    const code = kind === 'code' ? CODE_MEMBERS : undefined;
    const cell = {
      cell_type: kind,
      execution_count: code?.execution_count,
      id,
      metadata: {},
      outputs: code?.outputs,
      source: linesOf(source),
    };
    const text = this.format(cell, this.marginOf(this.nodes[0]!));
    const gap = this.gapBefore(this.nodes, 1);
    const next = this.nodes[index];
    const at = next?.offset ?? endOf(this.nodes.at(-1)!);
    return this.splice(at, at, next ? text + gap : gap + text);
  }

  delete(index: number): string {
    const [before, cell, after] = [
      this.nodes[index - 1],
      this.nodes[index]!,
      this.nodes[index + 1],
    ];
    if (after) return this.splice(cell.offset, after.offset, '');
    if (before) return this.splice(endOf(before), endOf(cell), '');
    return this.splice(cell.parent!.offset, endOf(cell.parent!), '[]');
  }

  /** What stands between two items of a list, as the file has it there, or else would. */
  private gapBefore(items: readonly Node[], index: number): string {
    const at = Math.min(index, items.length - 1);
    if (at > 0) return this.text.slice(endOf(items[at - 1]!), items[at]!.offset);
    return `,${this.eol}${items[0] ? this.marginOf(items[0]) : ''}`;
  }

  private marginOf({ offset }: Node): string {
    const line = this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset);
    return this.eol && /^[ \t]*/.exec(line)![0];
  }

  private format(value: unknown, margin: string): string {
    if (!this.eol) return JSON.stringify(value);
    const indent = (_: string, tabs: string): string =>
      this.eol + margin + this.unit.repeat(tabs.length);
    return JSON.stringify(value, null, '\t').replace(/\n(\t*)/g, indent);
  }

  private slice(node: Node): string {
    return this.text.slice(node.offset, endOf(node));
  }

  private splice(from: number, to: number, text: string): string {
    return this.text.slice(0, from) + text + this.text.slice(to);
  }
}

/**
 * Where the file has a cell that the editor holds at `index`, which unsaved edits may have moved.
 * @returns -1 if it is new, or cannot be told from the others.
 */
export function placeOnDisk(
  stored: readonly StoredCell[],
  held: readonly StoredCell[],
  index: number,
): number {
  const { id, source } = held[index]!;
  const isOnlyOne = (cells: readonly StoredCell[]): boolean =>
    cells.filter((cell) => cell.id === id).length === 1;
  if (id !== undefined && isOnlyOne(stored) && isOnlyOne(held))
    return stored.findIndex((cell) => cell.id === id);
  return stored.length === held.length && isSameSource(stored[index]!.source, source) ? index : -1;
}

/** The editor gives all lines of a cell the same ending. */
export function isSameSource(a: string, b: string): boolean {
  return a.replace(/\r\n?/g, '\n') === b.replace(/\r\n?/g, '\n');
}

function valueAt(node: Node, key: string): unknown {
  const found = findNodeAtLocation(node, [key]);
  return found && getNodeValue(found);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function linesOf(source: string): string[] {
  return source.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
