import path from 'node:path';
import { quotedIn, type ImportRules } from '../import-graph';

export function includeRules(): ImportRules {
  return {
    ofImport: (text) => [path.basename(quotedIn(text))],
    ofFile: (file) => [path.basename(file)],
  };
}
