import { realPath } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';
import path from 'node:path';
import { isJsDebug } from '../../internals/js-debug';
import type { Adapter } from '../session/adapter';
import { fileKey, localPath } from '../session/bindings';

/** The file that a path leads to, if there is a symbolic link on the way. */
export function linkTarget(file: string): string | undefined {
  const real = path.isAbsolute(file) ? realPath(file) : file;
  return fileKey(real) === fileKey(file) ? undefined : real;
}

/** The innermost part of a path that is a link. */
export function linkIn(file: string): string {
  const parent = path.dirname(file);
  const isLink = realPath(file) !== path.join(realPath(parent), path.basename(file));
  return isLink || parent === file ? file : linkIn(parent);
}

/**
 * A debugger knows a file by one path: mostly the real one, but for a compiled program the one
 * that the compiler was given. So breakpoints that do not bind through a link are also set in its
 * target. That request leaves before the editor hears the answer, and so before the program runs.
 */
export function followLinks(adapter: Adapter): void {
  /** By real path, the editor's breakpoints under each path that leads there. */
  const wanted = new Map<string, Map<string, DebugProtocol.SourceBreakpoint[]>>();
  adapter.onDidAnswer(({ request, response, isOurs }) => {
    if (request.command !== 'setBreakpoints' || isOurs) return;
    const { source, breakpoints = [] } = (request as DebugProtocol.SetBreakpointsRequest).arguments;
    const file = localPath(source.path ?? '');
    const real = linkTarget(file) ?? file;
    const spellings = wanted.get(real) ?? new Map<string, DebugProtocol.SourceBreakpoint[]>();
    const answers: DebugProtocol.Breakpoint[] = response.body?.breakpoints ?? [];
    if (real !== file && !spellings.has(file) && answers.some(({ verified }) => verified)) return;

    wanted.set(real, spellings.set(file, breakpoints));
    if (real !== file) adapter.bindings.alias(file, real);
    // js-debug follows a link without confirming it, and would log everything twice.
    if (real !== file && isJsDebug(adapter.session.type)) void adapter.setBreakpoints(file, []);
    if (real !== file || spellings.size > 1) {
      void adapter.setBreakpoints(real, [...spellings.values()].flat());
    }
  });
}
