import { C_LIKE, type Syntax } from '../syntax';

export const C_SYNTAX: Syntax = {
  ...C_LIKE,
  imports: String.raw`^[ \t]*#[ \t]*(?:include|import)[ \t]*["<][^">\n]+[">]`,
};
