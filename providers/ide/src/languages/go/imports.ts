import path from 'node:path';
import { quotedIn, remembered, textOf, type ImportRules } from '../import-graph';

export function packageRules(): ImportRules {
  const importPathOf: (folder: string) => string = remembered((folder) => {
    const declared = /^module\s+"?([^\s"]+)/m.exec(textOf(path.join(folder, 'go.mod')))?.[1];
    const parent = path.dirname(folder);
    return (
      declared ?? (parent === folder ? '' : `${importPathOf(parent)}/${path.basename(folder)}`)
    );
  });
  return {
    ofImport: (text) => [quotedIn(text)],
    ofFile: (file) => [importPathOf(path.dirname(file))],
  };
}
