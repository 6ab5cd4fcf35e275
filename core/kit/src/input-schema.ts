// The JSON Schema of a class with class-validator's decorators.
import type { ObjectSchema } from '@vscode-mcp/api';
import { plainToInstance } from 'class-transformer';
import { getMetadataStorage, ValidateBy, ValidationTypes } from 'class-validator';

export type InputClass<Input = object> = new () => Input;
type Schema = Record<string, unknown>;
type Rule = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[0];

const KEYWORDS: Record<string, (constraints: unknown[]) => Schema | undefined> = {
  describe: ([description, extra]) => ({ description, ...(extra as Schema) }),
  isOptional: () => ({}),
  isString: () => ({ type: 'string' }),
  isBoolean: () => ({ type: 'boolean' }),
  isInt: () => ({ type: 'integer' }),
  isNumber: () => ({ type: 'number' }),
  isObject: () => ({ type: 'object' }),
  isArray: () => ({ type: 'array' }),
  isIn: ([values]) => choiceOf(values as unknown[]),
  isEnum: ([, values]) => choiceOf(values as unknown[]),
  equals: ([value]) => choiceOf([value]),
  isNotEmpty: () => ({ minLength: 1 }),
  minLength: ([minLength]) => ({ minLength }),
  maxLength: ([maxLength]) => ({ maxLength }),
  isLength: ([minLength, maxLength]) => ({ minLength, ...(maxLength != null && { maxLength }) }),
  matches: ([pattern, flags]) => patternOf(new RegExp(pattern as string, flags as string)),
  min: ([minimum]) => ({ minimum }),
  max: ([maximum]) => ({ maximum }),
  isPositive: () => ({ exclusiveMinimum: 0 }),
  isNegative: () => ({ exclusiveMaximum: 0 }),
  arrayNotEmpty: () => ({ type: 'array', minItems: 1 }),
  arrayMinSize: ([minItems]) => ({ type: 'array', minItems }),
  arrayMaxSize: ([maxItems]) => ({ type: 'array', maxItems }),
};

/** Describes a field to the agent. `extra` adds JSON Schema keywords that no decorator gives. */
export function Describe(description: string, extra?: Schema): PropertyDecorator {
  return ValidateBy({
    name: 'describe',
    constraints: [description, extra],
    validator: { validate: () => true },
  });
}

/** `@IsOptional()` or an initialiser makes a field optional. A rule that has no keyword is left out. */
export function schemaOf(Input: InputClass, around: readonly InputClass[] = []): ObjectSchema {
  if (around.includes(Input))
    throw new Error(`${Input.name} holds itself. Give a JSON Schema for such an input.`);
  const defaults = new Input() as Schema;
  const properties: Record<string, Schema> = {};
  const rules = rulesOf(Input);
  for (const rule of rules) {
    const own = rules.filter(({ propertyName }) => propertyName === rule.propertyName);
    const property = (properties[rule.propertyName] ??= {});
    const isNested = rule.type === ValidationTypes.NESTED_VALIDATION;
    const keywords = isNested
      ? { ...schemaOf(nestedClass(Input, rule), [...around, Input]), additionalProperties: false }
      : keywordsOf(rule);
    const isEach = rule.each || (isNested && own.some(({ name }) => name === 'isArray'));
    if (isEach) property.type ??= 'array';
    Object.assign(isEach ? (property.items ??= {}) : property, keywords);
  }

  const optional = rules.filter(({ type }) => type === ValidationTypes.CONDITIONAL_VALIDATION);
  const required: string[] = [];
  for (const [name, property] of Object.entries(properties)) {
    if (defaults[name] !== undefined) property.default = structuredClone(defaults[name]);
    else if (!optional.some(({ propertyName }) => propertyName === name)) required.push(name);
  }
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}

/** Whether the schema says all that the rules do, so that the host's check is enough. */
export function isWhollyInSchema(Input: InputClass): boolean {
  return rulesOf(Input).every(keywordsOf);
}

/** An agent reads the base class's fields first. */
function rulesOf(Input: InputClass): Rule[] {
  return getMetadataStorage()
    .getTargetValidationMetadatas(Input, '', true, false)
    .sort((a, b) => Number(a.target === Input) - Number(b.target === Input));
}

function keywordsOf({ name = '', constraints = [] }: Rule): Schema | undefined {
  return KEYWORDS[name]?.(constraints);
}

function nestedClass(Input: InputClass, { propertyName }: Rule): InputClass {
  const sample = (plainToInstance(Input, { [propertyName]: {} }) as Schema)[propertyName];
  if (sample?.constructor && sample.constructor !== Object) return sample.constructor as InputClass;
  throw new Error(
    `${Input.name}.${propertyName}: name its class with @Type(() => …) from class-transformer.`,
  );
}

function choiceOf(values: readonly unknown[]): Schema {
  const [type, other] = new Set(values.map((value) => typeof value));
  return { ...(!other && { type }), enum: values };
}

/** A schema's pattern has the flag `u`, and no other. */
function patternOf({ source, flags }: RegExp): Schema | undefined {
  try {
    return /^u?$/.test(flags) ? { pattern: new RegExp(source, 'u').source } : undefined;
  } catch {
    return undefined;
  }
}
