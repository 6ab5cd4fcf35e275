// Checks what a peer sent against a class of rules. No error quotes any of it.
import { isObject } from '@vscode-mcp/base';
import { Matches, ValidateBy, validateSync } from 'class-validator';

export type Shape<T extends object = object> = new () => T;

export const Hex = (): PropertyDecorator => Matches(/^[\da-f]{64}$/);
export const WindowId = (): PropertyDecorator => Matches(/^[\w-]{1,64}$/);
export const Fits = (shape: Shape, each = false): PropertyDecorator =>
  ValidateBy(
    { name: 'fits', validator: { validate: (value) => !badFieldOf(shape, value) } },
    { each },
  );

export function assertFits(shape: Shape, value: unknown, messageName: string): void {
  const field = badFieldOf(shape, value);
  if (field) throw new Error(`a "${messageName}" message has a bad ${field}`);
}

export function parseObject(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
  } catch {
    // Its message would quote the text.
  }
  throw new Error('a message is not a JSON object');
}

function badFieldOf(shape: Shape, value: unknown): string | undefined {
  if (!isObject(value)) return 'shape';
  // Either would change which rules apply.
  if (Object.hasOwn(value, '__proto__') || Object.hasOwn(value, 'constructor')) return 'shape';
  return validateSync(Object.assign(new shape(), value))[0]?.property;
}
