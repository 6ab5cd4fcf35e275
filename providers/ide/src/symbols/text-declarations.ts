// What looks like a declaration in most languages, for files that no server has read.
import { occurrences, type Position } from '../text/positions';

const KEYWORDS =
  'function|func|fun|fn|def|defp|defmodule|defmacro|sub|proc|class|interface|struct|union|enum|trait|protocol|record|object|module|namespace|type|typealias|const|let|var|val|static|define';
/** A keyword, and perhaps a receiver. */
const AFTER_KEYWORD = new RegExp(String.raw`\b(${KEYWORDS})\*?\s+(\([^()]*\)\s*|\w+[.:])?$`);
/** Only a type and modifiers, as before a function in C or a method. */
const AFTER_TYPE =
  /^\s*(?!(return|new|await|else|throw|yield|if|while)\b)([\w<>[\],:*&?]+\s+)*[*&]?$/;
const OPENS_BODY = /^\s*(<[^()]*>)?\((.*\)[^;()=]*\{.*|)\s*$/;
const MAX_WIDTH = 300;

export interface TextDeclaration {
  readonly name: string;
  readonly position: Position;
}

/** Those whose name holds `part`, in any case. */
export function textDeclarations(lines: readonly string[], part: string): TextDeclaration[] {
  const wanted = part.toLowerCase();
  return lines.flatMap((whole, line) => {
    const text = whole.slice(0, MAX_WIDTH);
    if (!text.toLowerCase().includes(wanted)) return [];
    const words = new Set(text.match(/[\p{ID_Continue}$]+/gu));
    return [...words]
      .filter((name) => name.toLowerCase().includes(wanted))
      .flatMap((name) =>
        [...occurrences([text], name)]
          .filter(({ character }) => declares(text, character, name))
          .map(({ character }) => ({ name, position: { line, character } })),
      );
  });
}

function declares(line: string, start: number, name: string): boolean {
  const [before, after] = [line.slice(0, start), line.slice(start + name.length)];
  if (/^\s*(\/[/*]|\*|--|#(?!\s*define)|(import|use)\b)|["'`]|\/\//.test(before)) return false;
  if (AFTER_KEYWORD.test(before) || (start === 0 && /^\s*=(?!=)/.test(after))) return true;
  return AFTER_TYPE.test(before) && OPENS_BODY.test(after) && /\S|\{/.test(before + after.slice(1));
}
