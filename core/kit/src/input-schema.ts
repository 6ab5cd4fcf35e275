import type { ObjectSchema } from '@vscode-mcp/api';
import { getMetadataStorage, ValidateBy } from 'class-validator';

type Schema = Record<string, unknown>;

const KEYWORDS: Record<string, (constraints: unknown[]) => Schema> = {
  describe: ([description, extra]) => ({ description, ...(extra as Schema) }),
  isString: () => ({ type: 'string' }),
  isBoolean: () => ({ type: 'boolean' }),
  isInt: () => ({ type: 'integer' }),
  isNumber: () => ({ type: 'number' }),
  isObject: () => ({ type: 'object' }),
  isArray: () => ({ type: 'array' }),
  isIn: ([values]) => ({ type: typeof (values as unknown[])[0], enum: values }),
  isNotEmpty: () => ({ minLength: 1 }),
  maxLength: ([maxLength]) => ({ maxLength }),
  min: ([minimum]) => ({ minimum }),
  max: ([maximum]) => ({ maximum }),
};

/** Describes a field to the agent. `extra` adds JSON Schema keywords that no decorator gives. */
export function Describe(description: string, extra?: Schema): PropertyDecorator {
  return ValidateBy({
    name: 'describe',
    constraints: [description, extra],
    validator: { validate: () => true },
  });
}

/** A flat JSON Schema for a decorated class. `@IsOptional()` or an initialiser makes a field optional. */
export function schemaOf(InputClass: new () => object): ObjectSchema {
  const defaults = new InputClass() as Schema;
  const rules = getMetadataStorage().getTargetValidationMetadatas(InputClass, '', true, false);
  const properties: Record<string, Schema> = {};
  const optional = new Set<string>();

  // Own rules come before inherited ones; an agent reads the base class's fields first.
  const inheritedFirst = [...rules].sort(
    (a, b) => Number(a.target === InputClass) - Number(b.target === InputClass),
  );
  for (const { propertyName, name = '', constraints, each } of inheritedFirst) {
    const property = (properties[propertyName] ??= {});
    if (name === 'isOptional') {
      optional.add(propertyName);
      continue;
    }
    const keywords = KEYWORDS[name];
    if (!keywords) {
      throw new Error(`${InputClass.name}.${propertyName}: no JSON Schema for the rule "${name}".`);
    }
    Object.assign(each ? (property.items ??= {}) : property, keywords(constraints ?? []));
  }

  for (const [name, property] of Object.entries(properties)) {
    if (defaults[name] !== undefined) {
      property.default = defaults[name];
      optional.add(name);
    }
  }
  const required = Object.keys(properties).filter((name) => !optional.has(name));
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}
