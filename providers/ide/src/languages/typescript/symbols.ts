import { editsForMove, isInLoadedProject, isTypeScriptLanguage } from '../../internals/tsserver';
import type { SymbolSupport } from '../symbol-support';
import { isDeclarationFile, packageOf, sourceOf } from './built-types';
import { respellImports } from './respell';

const IDENTIFIER = /^#?[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** The native server, where it has taken over, takes none of our own requests. */
export function typeScriptSymbols(): SymbolSupport {
  return {
    ...(isTypeScriptLanguage('typescript') && { hasRead: isInLoadedProject, editsForMove }),
    respell: respellImports,
    builtTypes: { isBuilt: isDeclarationFile, packageOf, sourceOf },
    stopsAtImports: true,
    respectsAliases: true,
    takesName,
  };
}

export function componentSymbols(): SymbolSupport {
  return { respell: respellImports };
}

function takesName(oldName: string, newName: string, line: string): boolean {
  // String literals and JSX names can be renamed too.
  const isQuoted = [`'`, '"', '`'].some((quote) => line.includes(quote + oldName + quote));
  return isQuoted || !IDENTIFIER.test(oldName) || IDENTIFIER.test(newName);
}
