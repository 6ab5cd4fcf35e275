import type { Adapter } from '../adapter';
import { C_LIKE, DOUBLE, prose, SINGLE, SLASHES, type Syntax } from '../syntax';

/** Languages with no adapter whose comments and strings we can tell, and so whose names. */
const SYNTAXES: [string[], Syntax][] = [
  [['csharp', 'kotlin', 'scala', 'swift', 'zig'], C_LIKE],
  [['php', 'dart'], { prose: prose(SLASHES, DOUBLE) }],
  [['ruby', 'r', 'elixir', 'julia'], { prose: prose(String.raw`(?<!\S)#.*`, DOUBLE, SINGLE) }],
];

export function genericAdapter(languageId: string): Adapter {
  const syntax = SYNTAXES.find(([ids]) => ids.includes(languageId))?.[1];
  return {
    name: languageId,
    languageIds: [languageId],
    isUnproven: true,
    configuration: /(config\.json|\.toml|pom\.xml|\.gradle)$/,
    // Some of them keep types in comments.
    syntax: syntax ? { ...syntax, directive: /@\w|^#:/ } : {},
  };
}
