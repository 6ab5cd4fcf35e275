// In revision 2026-07-28, a tool's schema can ask that arguments are also sent as HTTP headers.
import type { Arguments, ObjectSchema } from '@vscode-mcp/api';
import { isObject } from '@vscode-mcp/base';

const MARK = 'x-mcp-header';
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES: readonly unknown[] = ['string', 'integer', 'boolean'];

export interface ParamHeader {
  readonly name: string;
  readonly path: readonly string[];
}

/** Gives the schema without its marks, since they mean nothing between an agent and us. */
export function takeParamHeaders(schema: ObjectSchema): {
  inputSchema: ObjectSchema;
  headers: ParamHeader[];
  problem?: string;
} {
  let marks = 0;
  const bare = JSON.stringify(schema, (key, value: unknown) =>
    key === MARK && !isObject(value) ? void marks++ : value,
  );
  if (marks === 0) return { inputSchema: schema, headers: [] };
  const headers = usableMarks(schema, []);
  const names = new Set(headers.map(({ name }) => name.toLowerCase()));
  const problem =
    names.size < marks ? `an "${MARK}" in its schema is invalid or repeated` : undefined;
  return { inputSchema: JSON.parse(bare) as ObjectSchema, headers, problem };
}

function usableMarks({ properties }: Arguments, parent: readonly string[]): ParamHeader[] {
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([key, schema]) => {
    if (!isObject(schema)) return [];
    const path = [...parent, key];
    const name = schema[MARK];
    const types = [schema.type].flat().filter((type) => type !== 'null');
    const isUsable =
      typeof name === 'string' &&
      HEADER_NAME.test(name) &&
      types.length > 0 &&
      types.every((type) => TYPES.includes(type));
    return [...(isUsable ? [{ name, path }] : []), ...usableMarks(schema, path)];
  });
}

export function headersFor(
  headers: readonly ParamHeader[],
  input: Arguments,
): Record<string, string> {
  const pairs = headers.flatMap(({ name, path }) => {
    const value = path.reduce<unknown>((at, key) => (isObject(at) ? at[key] : undefined), input);
    return value === undefined || typeof value === 'object'
      ? []
      : [[`Mcp-Param-${name}`, encode(String(value))]];
  });
  return Object.fromEntries(pairs);
}

function encode(text: string): string {
  const isPlain = /^[!-~]([ -~]*[!-~])?$/.test(text) && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}
