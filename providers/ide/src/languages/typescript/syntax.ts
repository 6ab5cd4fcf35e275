import { DOUBLE, prose, SINGLE, SLASHES, type Syntax } from '../syntax';

const TEMPLATE = '`(?:\\\\[^]|[^`\\\\])*`';
const REGEX = String.raw`/(?<=(?:^|[=(,:;!&|?[]|=>|return)[ \t]*/)(?![*/])(?:\\.|\[(?:\\.|[^\]\\\n]){0,500}\]|[^/\\[\n])+/`;
/** An apostrophe in JSX text opens no string. */
const SINGLE_IN_JSX = String.raw`(?<!\w)${SINGLE}`;
/** JavaScript keeps its types in comments. A doc's example of an import is none. */
const TYPE_TAG = String.raw`@(?:import\b|template\b|(?:type|typedef|param|arg|argument|returns?|prop|property|extends|augments|implements|satisfies|this|enum)\s*\{|callback\b|overload\b|private\b|protected\b|readonly\b)`;

export const TYPESCRIPT_SYNTAX: Syntax = {
  prose: prose(SLASHES, DOUBLE, SINGLE_IN_JSX, TEMPLATE, REGEX),
  directive: new RegExp(String.raw`^///\s*<reference|^/\*\*[^]*${TYPE_TAG}`),
  sealed: /\):\s*[^=]*[^<:|&,(=\s]\s*(=>\s*)?\{$|^\s*(\w+ )?constructor\(/,
  imports: String.raw`(?:\b(?:from|import|require)\s*(?:\(\s*)?|<reference\s+path=)["'\x60][^"'\x60\n]+["'\x60]`,
  importInDirective: String.raw`<reference\s+path=["'][^"'\n]+["']|(?:\bimport\(|@import\b[^'"]{0,500})["'][^"'\n]+["']`,
};
