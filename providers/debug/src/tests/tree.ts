// Tests as an agent names them.
import { isInside, realPath } from '@vscode-mcp/base';
import type { TestItem, TestItemCollection } from 'vscode';

const SEPARATOR = ' > ';

export function itemsOf(collection: TestItemCollection): TestItem[] {
  return [...collection].map(([, item]) => item);
}

export function withDescendants(items: readonly TestItem[]): TestItem[] {
  return items.flatMap((item) => [item, ...withDescendants(itemsOf(item.children))]);
}

/** Outermost first, with the item itself. */
export function lineage(item: TestItem): TestItem[] {
  return [...(item.parent ? lineage(item.parent) : []), item];
}

/** Extensions replace an item whenever they read its file again. This stays. */
export function testId(item: TestItem): string {
  return lineage(item)
    .map(({ id }) => id)
    .join('\0');
}

/** Whether it stands for a whole file, folder or project. */
export function isContainer({ range, parent, uri, label }: TestItem): boolean {
  if (!uri) return false;
  const isTopOfFile = parent?.uri?.fsPath !== uri.fsPath;
  return isTopOfFile && (!range || label.endsWith(uri.path.split('/').at(-1)!));
}

/** Its suites and its own label. */
export function testName(item: TestItem): string {
  const chain = lineage(item);
  const inFile = chain.slice(chain.findLastIndex(isContainer) + 1);
  return inFile.map(({ label }) => label).join(SEPARATOR) || item.label;
}

/** What went wrong in reading it. */
export function discoveryError({ label, error }: TestItem): string[] {
  return error ? [`${label}: ${typeof error === 'string' ? error : error.value}`] : [];
}

/** How an item's file lies to a file or folder, through any symbolic links. */
export function relationTo(target: string): (item: TestItem) => 'inside' | 'around' | 'elsewhere' {
  const real = realPath(target);
  const known = new Map<string, string>();
  return ({ uri }) => {
    if (!uri) return 'around';
    if (!known.has(uri.fsPath)) known.set(uri.fsPath, realPath(uri.fsPath));
    const file = known.get(uri.fsPath)!;
    if (isInside(file, real)) return 'inside';
    return isInside(real, file) ? 'around' : 'elsewhere';
  };
}

/** The items that pass, without those that lie in another that does. */
export function outermost(
  items: readonly TestItem[],
  passes: (item: TestItem) => boolean,
): TestItem[] {
  return items.flatMap((item) => (passes(item) ? item : outermost(itemsOf(item.children), passes)));
}

/** From the strictest way to read a name to the loosest. The first that finds a test counts. */
export function nameMatchers(name: string): ((item: TestItem) => boolean)[] {
  const loose = (text: string): string => text.replaceAll(SEPARATOR, ' ').toLowerCase();
  return [
    (item) => testName(item) === name,
    (item) => testName(item).endsWith(SEPARATOR + name) || item.id === name,
    (item) => !isContainer(item) && loose(testName(item)).includes(loose(name)),
  ];
}
