// The usual kinds of parameter, each as the class-validator rules that it stands for.
import { Describe } from '@vscode-mcp/kit';
import { IsArray, IsBoolean, IsIn, IsInt, IsNotEmpty } from 'class-validator';
import { IsObject, IsOptional, IsString, Min } from 'class-validator';

const KINDS = {
  string: () => [IsString()],
  'non-empty string': () => [IsString(), IsNotEmpty()],
  strings: () => [IsArray(), IsString({ each: true })],
  boolean: () => [IsBoolean()],
  integer: () => [IsInt()],
  'from 0': () => [IsInt(), Min(0)],
  'from 1': () => [IsInt(), Min(1)],
  list: () => [IsArray()],
  object: () => [IsObject()],
};

/** A kind, or the values to choose from; then what `Describe` takes. */
type Declaration = [keyof typeof KINDS | readonly string[], string?, Record<string, unknown>?];

export function Needed(...[kind, description, extra]: Declaration): PropertyDecorator {
  const rules = typeof kind === 'string' ? KINDS[kind]() : [IsIn(kind)];
  if (description) rules.push(Describe(description, extra));
  return (target, key) => rules.forEach((each) => each(target, key));
}

export function Optional(...declaration: Declaration): PropertyDecorator {
  return (target, key) => [Needed(...declaration), IsOptional()].forEach((it) => it(target, key));
}
