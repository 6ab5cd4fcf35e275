import { C_LIKE, type Syntax } from '../syntax';

export const C_SYNTAX: Syntax = {
  ...C_LIKE,
  // But for those whose result is deduced, or which the compiler itself may run.
  sealed: /^(?![^]*\b(auto|constexpr|consteval|template)\b)[^=]*\)\s*\{$/,
  imports: String.raw`^[ \t]*#[ \t]*(?:include|import)[ \t]*["<][^">\n]+[">]`,
};
