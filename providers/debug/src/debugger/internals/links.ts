import { realPath, withSlashes } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';
import path from 'node:path';
import type { Configuration } from '../../common/configuration';
import { isJsDebug, isNodeDebugger } from '../../internals/js-debug';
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

/** In a configuration, says that its paths are the real ones. */
const REAL_PATHS = '__vscodeMcpRealPaths';
/** js-debug's own defaults. */
const OUT_FILES = ['${workspaceFolder}/**/*.(m|c|)js', '!**/node_modules/**'];

/**
 * Node loads files by their real paths, and js-debug reads source maps only where its patterns
 * match those. So in a folder that was opened through a link, it is given the real folder.
 */
export function pathsBehindLink(given: Configuration, folder: string | undefined): Configuration {
  const real = folder && linkTarget(folder);
  const keepsLinks = String(given.runtimeArgs).includes('--preserve-symlinks');
  if (!real || !isNodeDebugger(String(given.type)) || keepsLinks || given.remoteRoot) return {};
  const spellings = ['${workspaceFolder}', '${workspaceRoot}', withSlashes(folder)];
  const moved = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(moved);
    if (typeof value !== 'string') return value;
    if (value.startsWith('!')) return `!${moved(value.slice(1))}`;
    const top = spellings.find((each) => `${withSlashes(value)}/`.startsWith(`${each}/`));
    return top ? withSlashes(real) + value.slice(top.length) : value;
  };
  const { program, cwd = folder, outFiles = OUT_FILES, resolveSourceMapLocations } = given;
  const paths = Object.entries({
    program,
    cwd,
    outFiles,
    resolveSourceMapLocations,
    [REAL_PATHS]: true,
  });
  return Object.fromEntries(
    paths.flatMap(([key, value]) => (value === undefined ? [] : [[key, moved(value)]])),
  );
}

/**
 * A debugger knows a file by one path: mostly the real one, but for a compiled program the one
 * that the compiler was given. So breakpoints that do not bind through a link are also set in its
 * target. That request leaves before the editor hears the answer, and so before the program runs.
 */
export function followLinks(adapter: Adapter, configuration: Configuration): void {
  if (configuration[REAL_PATHS]) return sendRealPaths(adapter);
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
    if (real !== file || spellings.size > 1) {
      void adapter.setBreakpoints(real, [...spellings.values()].flat());
    }
    // js-debug follows a link without confirming it, and would log everything twice. This comes
    // second, since with no breakpoint left it would stop waiting for source maps.
    if (real !== file && isJsDebug(adapter.session.type)) void adapter.setBreakpoints(file, []);
  });
}

/** A second request would come too late for js-debug to look up source maps, so the first is changed. */
function sendRealPaths(adapter: Adapter): void {
  const wanted = new Map<string, Map<string, DebugProtocol.SourceBreakpoint[]>>();
  adapter.onWillReceive(({ request, isOurs }) => {
    if (request.command !== 'setBreakpoints' || isOurs) return;
    const args: DebugProtocol.SetBreakpointsArguments = request.arguments;
    if (!args.source.path) return;
    const file = localPath(args.source.path);
    const real = linkTarget(file) ?? file;
    const own = args.breakpoints ?? [];
    const spellings = wanted.get(real) ?? new Map<string, DebugProtocol.SourceBreakpoint[]>();
    wanted.set(real, spellings.set(file, own));
    if (real !== file) adapter.bindings.alias(file, real);
    // The editor matches the answers to its own breakpoints by their order.
    args.breakpoints = [own, ...[...spellings.values()].filter((each) => each !== own)].flat();
    args.lines &&= args.breakpoints.map(({ line }) => line);
    args.source = { ...args.source, path: real };
  });
}
