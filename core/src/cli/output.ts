/** A command that throws exits with `error`, after its message. */
export const EXIT = { done: 0, failed: 1, error: 2 } as const;

export function print(text: string): void {
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}
