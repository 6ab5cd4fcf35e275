import type { Arguments, ObjectSchema } from '@vscode-mcp/api';
import { inert } from '@vscode-mcp/base';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { compileSchema } from '../registry/json-schema';

const MAX_PROBLEMS = 8;
const OPENING_KEYWORDS = ['patternProperties', 'allOf', 'anyOf', 'oneOf', '$ref'];

const validators = new WeakMap<ObjectSchema, ValidateFunction>();

/**
 * The arguments without their optional nulls.
 * @throws If they do not fit, naming each wrong one and the valid ones.
 */
export function checkArguments(
  toolName: string,
  schema: ObjectSchema,
  given: Arguments,
): Arguments {
  const isOptional = (name: string): boolean =>
    Object.hasOwn(schema.properties ?? {}, name) && !schema.required?.includes(name);
  const input = Object.fromEntries(
    Object.entries(given).filter(([name, value]) => value !== null || !isOptional(name)),
  );
  let validate = validators.get(schema);
  if (!validate) validators.set(schema, (validate = compileSchema(closed(schema))));
  if (validate(input)) return input;

  const problems = validate.errors!.slice(0, MAX_PROBLEMS).map(describeProblem);
  throw new Error(
    `Invalid arguments for ${toolName}: ${problems.join('; ')}. Valid arguments: ${describeArguments(schema)}.`,
  );
}

/** A misspelt argument that is ignored gives a silently wrong answer, so the default is strict. */
function closed(schema: ObjectSchema): ObjectSchema {
  const listsAll = schema.properties && !OPENING_KEYWORDS.some((keyword) => keyword in schema);
  return listsAll ? { additionalProperties: false, ...schema } : schema;
}

function describeProblem({ keyword, instancePath, params, message }: ErrorObject): string {
  const name = (child?: unknown): string =>
    `"${inert([...instancePath.split('/').slice(1), ...(child === undefined ? [] : [child])].join('.'), 80)}"`;
  switch (keyword) {
    case 'additionalProperties':
      return `${name(params.additionalProperty)} is unknown`;
    case 'required':
      return `${name(params.missingProperty)} is required`;
    case 'enum':
      return `${name()} must be one of ${(params.allowedValues as unknown[]).join(', ')}`;
    case 'minLength':
      return params.limit === 1 ? `${name()} must not be empty` : `${name()} ${message}`;
    default:
      return `${instancePath ? name() : 'the input'} ${message}`;
  }
}

function describeArguments({ properties = {}, required = [] }: ObjectSchema): string {
  const described = Object.entries(properties).map(([name, property]) => {
    const { type = 'any' } = property as { type?: unknown };
    return `${name} (${type}${required.includes(name) ? ', required' : ''})`;
  });
  return [...described, ...('session_id' in properties ? [] : ['session_id (string)'])].join(', ');
}
