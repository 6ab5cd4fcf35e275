import { Describe } from '@vscode-mcp/base';
import { IsNotEmpty, IsOptional, IsString } from 'class-validator';

/** A parameter that may be left out, but not left empty. */
export function OptionalText(description?: string): PropertyDecorator {
  const rules = [IsNotEmpty(), IsString(), IsOptional()];
  if (description) rules.push(Describe(description));
  return (target, key) => rules.forEach((rule) => rule(target, key));
}
