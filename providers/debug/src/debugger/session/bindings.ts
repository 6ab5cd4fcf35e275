import { realPath } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';

export interface FileLine {
  readonly file: string;
  readonly line: number;
}

/** Where a breakpoint was asked for. */
export type BreakpointPlace = FileLine | { readonly name: string };

export interface Binding {
  readonly place: BreakpointPlace;
  /** The adapter's latest word, or its last verified one: some unbind everything as they end. */
  answer: DebugProtocol.Breakpoint;
  /** Its latest word, where that has taken a verified one back. */
  retraction?: DebugProtocol.Breakpoint;
}

const FUNCTIONS = '';

/** What one adapter said about the breakpoints that the editor sent it. */
export class Bindings {
  private readonly bySource = new Map<string, Binding[]>();
  private readonly aliases = new Map<string, string>();

  /** The breakpoints of `file` are also set under the path `other`. */
  alias(file: string, other: string): void {
    this.aliases.set(fileKey(file), other);
  }

  /** Takes the answer to a request, which replaces all breakpoints of a file or all functions. */
  record(request: DebugProtocol.Request, response: DebugProtocol.Response): void {
    let places: BreakpointPlace[];
    let key = FUNCTIONS;
    if (request.command === 'setBreakpoints') {
      const { source, breakpoints = [] } = (request as DebugProtocol.SetBreakpointsRequest)
        .arguments;
      const file = localPath(source.path ?? '');
      key = fileKey(file);
      places = breakpoints.map(({ line }) => ({ file, line }));
    } else {
      places = (request as DebugProtocol.SetFunctionBreakpointsRequest).arguments.breakpoints;
    }
    const answers: DebugProtocol.Breakpoint[] = response.body?.breakpoints ?? [];
    const refusal = { verified: false, message: response.message };
    const bindings = places.map((place, index) => ({ place, answer: answers[index] ?? refusal }));
    if (bindings.length > 0) this.bySource.set(key, bindings);
    else this.bySource.delete(key);
  }

  update(answer: DebugProtocol.Breakpoint): void {
    for (const binding of [...this.bySource.values()].flat()) {
      if (answer.id === undefined || binding.answer.id !== answer.id) continue;
      binding.retraction = binding.answer.verified && !answer.verified ? answer : undefined;
      if (!binding.retraction)
        binding.answer = { ...binding.answer, message: undefined, ...answer };
    }
  }

  /** The lines that breakpoints were set on, of those that the adapter moved to this place. */
  movedTo(file: string, line: number): number[] {
    return (this.bySource.get(fileKey(file)) ?? []).flatMap(({ place, answer }) =>
      'line' in place && place.line !== line && answer.line === line ? place.line : [],
    );
  }

  /** @param when `ever` overlooks that a breakpoint has come unbound since. */
  find(
    place: BreakpointPlace,
    when: 'ever' | 'now' = 'ever',
  ): DebugProtocol.Breakpoint | undefined {
    const other = 'file' in place && this.aliases.get(fileKey(place.file));
    const underOther = other ? this.find({ ...place, file: other }, when) : undefined;
    if (underOther?.verified) return underOther;
    const bindings = this.bySource.get('name' in place ? FUNCTIONS : fileKey(place.file)) ?? [];
    const asked = bindings.find((binding) => samePlace(binding.place, place));
    // The editor moves a breakpoint to the line where it was bound.
    const moved = (): Binding | undefined =>
      bindings.find(({ answer }) => 'line' in place && answer.line === place.line);
    const binding = asked ?? moved();
    return (when === 'now' && binding?.retraction) || (binding?.answer ?? underOther);
  }
}

export function samePlace(a: BreakpointPlace, b: BreakpointPlace): boolean {
  if ('name' in a || 'name' in b) return 'name' in a && 'name' in b && a.name === b.name;
  return a.line === b.line && fileKey(a.file) === fileKey(b.file);
}

export function fileKey(file: string, platform = process.platform): string {
  return platform === 'win32' ? file.toLowerCase() : file;
}

/** In a remote window, messages that pass through the editor spell paths as URIs. */
export function localPath(path: string, platform = process.platform): string {
  const encoded = /^(?:vscode-remote|file):\/\/[^/]*(\/.*)$/.exec(path)?.[1];
  if (encoded === undefined) return path;
  const decoded = encoded.replace(/(%[\da-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
  );
  return platform === 'win32' ? decoded.replace(/^\/(?=\w:)/, '').replaceAll('/', '\\') : decoded;
}

export function sameFile(a: string, b: string): boolean {
  return fileKey(a) === fileKey(b) || fileKey(realPath(a)) === fileKey(realPath(b));
}
