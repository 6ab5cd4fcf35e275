import { TSCONFIG } from '../editor/ide/project';

const FILES_PER_FEATURE = 20;

/**
 * A TypeScript project of features, each a base module and 19 that import it. Every base calls
 * `shared` of `src/shared.ts`.
 */
export function generatedProject(size) {
  const files = {
    'tsconfig.json': TSCONFIG,
    'src/shared.ts': 'export function shared(value: number): number {\n  return value;\n}\n',
  };
  for (let n = 0; n < size; n++) {
    const folder = `src/feature${Math.floor(n / FILES_PER_FEATURE)}`;
    if (n % FILES_PER_FEATURE === 0) {
      files[`${folder}/base.ts`] =
        `import { shared } from '../shared';\nexport const base = shared(${n});\n${body(n)}`;
    } else {
      files[`${folder}/part${n}.ts`] =
        `import { base } from './base';\nexport const part: number = base;\n${body(n)}`;
    }
  }
  return files;
}

function body(n) {
  const piece = (k) => `
export interface Item${k} {
  readonly id: number;
  readonly tags: readonly string[];
}
export function count${k}(items: readonly Item${k}[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const tag of items.filter(({ id }) => id > ${n}).flatMap(({ tags }) => tags)) {
    counts.set(tag, (counts.get(tag) ?? 0) + 1);
  }
  return counts;
}
`;
  return [0, 1, 2, 3].map(piece).join('');
}
