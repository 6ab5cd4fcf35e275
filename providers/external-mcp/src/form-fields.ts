// A server's form, as fields that can be asked for one by one.
import type { ObjectSchema } from '@vscode-mcp/api';
import { isObject } from '@vscode-mcp/base';
import { isDateString, isEmail } from 'class-validator';
import type { JsonObject } from './json';

export interface Field {
  readonly name: string;
  readonly label: string;
  readonly isRequired: boolean;
  readonly default?: unknown;
  /** With none, the value is typed. */
  readonly choices?: readonly { readonly label: string; readonly value: unknown }[];
  readonly takesMany: boolean;
  /** What is wrong with a typed text, or with the chosen values. */
  problem(given: string | readonly unknown[]): string | undefined;
  /** The value for a typed text. Nothing, for an optional field that is left empty. */
  valueOf(text: string): unknown;
}

const FORMATS: Partial<Record<string, [(text: string) => boolean, string]>> = {
  email: [isEmail, 'an email address'],
  uri: [(text) => URL.canParse(text), 'a full address, such as https://example.com'],
  date: [
    (text) => text.length === 10 && isDateString(text, { strict: true }),
    'a date, as 2030-12-31',
  ],
  'date-time': [
    (text) => /T.*(Z|[+-]\d\d:\d\d)$/.test(text) && isDateString(text),
    'a time, as 2030-12-31T23:59:00Z',
  ],
};

export function fieldsOf({ properties = {}, required = [] }: ObjectSchema): Field[] {
  return Object.entries(properties as Record<string, JsonObject>).map(([name, schema]) => {
    const isRequired = required.includes(name);
    const isNumber = schema.type === 'number' || schema.type === 'integer';
    return {
      name,
      label: [schema.title ?? name, schema.description].filter(Boolean).join(': '),
      isRequired,
      default: schema.default,
      choices: choicesOf(isObject(schema.items) ? schema.items : schema),
      takesMany: schema.type === 'array',
      problem(given) {
        if (given.length === 0 && !isRequired) return undefined;
        if (typeof given !== 'string')
          return outside(given.length, schema.minItems, schema.maxItems, 'Choose', '');
        return isNumber ? numberProblem(given, schema) : textProblem(given, schema);
      },
      valueOf: (text) => (text === '' && !isRequired ? undefined : isNumber ? Number(text) : text),
    };
  });
}

function choicesOf(schema: JsonObject): Field['choices'] {
  if (schema.type === 'boolean')
    return [true, false].map((value) => ({ label: value ? 'Yes' : 'No', value }));
  const titled = schema.oneOf ?? schema.anyOf;
  if (Array.isArray(titled))
    return titled
      .filter(isObject)
      .map((each) => ({ label: String(each.title ?? each.const), value: each.const }));
  if (!Array.isArray(schema.enum)) return undefined;
  const names: unknown[] = Array.isArray(schema.enumNames) ? schema.enumNames : [];
  return schema.enum.map((value: unknown, at) => ({ label: String(names[at] ?? value), value }));
}

function numberProblem(text: string, { type, minimum, maximum }: JsonObject): string | undefined {
  const value = text.trim() === '' ? NaN : Number(text);
  if (!Number.isFinite(value)) return 'Type a number, such as 1.5.';
  if (type === 'integer' && !Number.isInteger(value)) return 'Type a whole number.';
  return outside(value, minimum, maximum, 'Type', '');
}

function textProblem(
  text: string,
  { format, minLength, maxLength }: JsonObject,
): string | undefined {
  const [fits, example] = FORMATS[String(format)] ?? [];
  if (fits && !fits(text)) return `Type ${example}.`;
  return outside([...text].length, minLength, maxLength, 'Type', ' characters');
}

function outside(
  value: number,
  least: unknown,
  most: unknown,
  verb: string,
  unit: string,
): string | undefined {
  if (typeof least === 'number' && value < least) return `${verb} at least ${least}${unit}.`;
  if (typeof most === 'number' && value > most) return `${verb} at most ${most}${unit}.`;
  return undefined;
}
