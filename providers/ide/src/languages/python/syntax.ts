import { DOUBLE, prose, SINGLE, TRIPLE, type Syntax } from '../syntax';

const REST_OF_LINE = String.raw`(?:\\\r?\n|[^\n;(])*`;

export const PYTHON_SYNTAX: Syntax = {
  prose: prose('#.*', TRIPLE, TRIPLE.replaceAll('"', "'"), DOUBLE, SINGLE),
  directive: /^#\s*(type|pyright):/,
  docstring: /(?:^\s*|(?:\)|->[^\n]*|\bclass [^\n]*):\s*\n\s*)r?$/,
  sealed: /\)\s*->[^:]*:$|\bdef __init__\(/,
  imports: String.raw`(?<=^[ \t]*|[:;][ \t]*)(?:from[ \t.]|import[ \t])${REST_OF_LINE}(?:\([^()]*\))?`,
};
