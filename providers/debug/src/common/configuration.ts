// What launch.json and tasks.json have in common.
import { lineAndColumn } from '@vscode-mcp/base';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';

export type Configuration = Record<string, unknown>;

export function parseSettingsFile(text: string): { content?: unknown; problem?: string } {
  const errors: ParseError[] = [];
  const json = text.replace(/^\uFEFF/, '');
  let content: unknown;
  try {
    content = parse(json, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    return { problem: 'is nested too deeply' };
  }
  const [first] = errors;
  if (!first) return { content };
  const { line } = lineAndColumn(json, first.offset);
  return { problem: `has a syntax error on line ${line} (${printParseErrorCode(first.error)})` };
}

/** Applies a configuration's section for this operating system. */
export function forPlatform(given: Configuration, platform = process.platform): Configuration {
  const { windows, osx, linux, ...common } = given;
  const sections: Configuration = { win32: windows, darwin: osx, linux };
  return { ...common, ...(sections[platform] as object) };
}

/** The items of a list that have a name under `key`. */
export function namedItems(list: unknown, key: string): Configuration[] {
  return Array.isArray(list) ? list.filter((item) => typeof item?.[key] === 'string') : [];
}
