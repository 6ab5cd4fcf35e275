// The three ways to state a tool's input, each as a JSON Schema and a function that reads a call's.
import type { Arguments, ObjectSchema } from '@vscode-mcp/api';
import { plainToInstance } from 'class-transformer';
import { validate, type ValidationError } from 'class-validator';
import { isWhollyInSchema, schemaOf, type InputClass } from './input-schema';

/** What we use of a Standard Schema (standardschema.dev), such as zod's, ArkType's or Valibot's. */
export interface StandardSchema<Output> {
  readonly '~standard': {
    readonly types?: { readonly output: Output };
    readonly jsonSchema?: { input(options: { target: 'draft-2020-12' }): Record<string, unknown> };
    validate(value: unknown): Validated | PromiseLike<Validated>;
  };
}

interface Validated {
  readonly value?: unknown;
  readonly issues?: readonly {
    readonly message: string;
    readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[];
  }[];
}

export type InputShape<Input> = StandardSchema<Input> | InputClass<Input> | ObjectSchema;

export interface InputReader {
  readonly schema: ObjectSchema;
  /** It checks more than the host does with `schema`. */
  readonly canRefuse?: boolean;
  /** Fills in the defaults. */
  read(given: Arguments): unknown;
}

export function readerOf(shape: InputShape<object>): InputReader {
  if ('~standard' in shape) return standardReader(shape as StandardSchema<object>);
  if (typeof shape === 'function') return classReader(shape);
  return { schema: shape, read: (given) => ({ ...defaultsOf(shape), ...given }) };
}

function standardReader({ '~standard': standard }: StandardSchema<object>): InputReader {
  const schema = standard.jsonSchema?.input({ target: 'draft-2020-12' });
  if (schema?.type !== 'object') {
    throw new Error(
      'The input must be the schema of an object, from a library that gives JSON Schema, as zod does since 4.2.',
    );
  }
  const { $schema, ...rest } = schema;
  return {
    schema: rest as ObjectSchema,
    canRefuse: true,
    async read(given) {
      const { value, issues } = await standard.validate(given);
      const problems = issues?.map(({ message, path = [] }) => {
        const keys = path.map((step) => String(typeof step === 'object' ? step.key : step));
        return keys.length > 0 ? `"${keys.join('.')}": ${message}` : message;
      });
      if (problems) throw invalid(problems);
      return value;
    },
  };
}

function classReader(Input: InputClass): InputReader {
  const schema = schemaOf(Input);
  if (isWhollyInSchema(Input))
    return { schema, read: (given) => Object.assign(new Input(), given) };
  return {
    schema,
    canRefuse: true,
    async read(given) {
      const input = plainToInstance(Input, given);
      const errors = await validate(input);
      if (errors.length > 0) throw invalid(errors.flatMap((error) => problemsOf(error)));
      return input;
    },
  };
}

function problemsOf(error: ValidationError, prefix = ''): string[] {
  const name = prefix + error.property;
  return [
    ...Object.values(error.constraints ?? {}).map((message) => `"${name}": ${message}`),
    ...(error.children ?? []).flatMap((child) => problemsOf(child, `${name}.`)),
  ];
}

function invalid(problems: readonly string[]): Error {
  return new Error(`Invalid arguments: ${problems.join('; ')}.`);
}

function defaultsOf({ properties = {} }: ObjectSchema): Arguments {
  const defaults = Object.entries(properties).flatMap(
    ([name, { default: value }]: [string, { default?: unknown }]) =>
      value === undefined ? [] : [[name, structuredClone(value)] as const],
  );
  return Object.fromEntries(defaults);
}
