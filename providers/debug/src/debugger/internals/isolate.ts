import type { DebugProtocol } from '@vscode/debugprotocol';
import { hideFromEditor } from '../../internals/debug-messages';
import type { Adapter } from '../session/adapter';
import { localPath, sameFile, type FileLine } from '../session/bindings';
import { linkTarget } from './links';

/**
 * Gives a session these breakpoints in place of the editor's, and hides its stops from the editor.
 * The editor's list is never touched, so there is nothing to put back, whatever fails.
 * @returns A function that removes them.
 */
export function isolate(adapter: Adapter, lines: readonly FileLine[]): () => Promise<unknown> {
  const files = [...new Set(lines.map(({ file }) => file))];
  let wanted = lines;
  const linesIn = (file: string): DebugProtocol.SourceBreakpoint[] => {
    const numbers = wanted.filter((each) => sameFile(each.file, file)).map(({ line }) => line);
    return [...new Set(numbers)].map((line) => ({ line }));
  };
  const send = (): Promise<unknown> =>
    Promise.all(
      files.flatMap((file) => {
        const real = linkTarget(file);
        if (real) adapter.bindings.alias(file, real);
        return [file, real ?? []].flat().map((each) => adapter.setBreakpoints(each, linesIn(file)));
      }),
    );
  const isEditors = ({ command }: DebugProtocol.Request, isOurs: boolean): boolean =>
    !isOurs && /^set(Function|Data|Instruction)?Breakpoints$/.test(command);

  adapter.onDidSend((message) => {
    const event = message as DebugProtocol.Event;
    if (event.event === 'initialized' && wanted.length > 0) {
      // The editor lets the program run once it hears this, so it hears it when ours are set.
      hideFromEditor(event);
      const initialized = { event: 'initialized', body: {} };
      void send().then(() =>
        adapter.tellEditor(() => initialized, 'setExceptionBreakpoints', { filters: [] }),
      );
    }
    if (['stopped', 'continued', 'breakpoint'].includes(event.event)) hideFromEditor(event);
  });
  adapter.onWillReceive(({ request, isOurs }) => {
    if (!isEditors(request, isOurs)) return;
    const args: DebugProtocol.SetBreakpointsArguments = request.arguments;
    args.breakpoints = args.source?.path ? linesIn(localPath(args.source.path)) : [];
    args.lines &&= args.breakpoints.map(({ line }) => line);
  });
  // The editor would take the answers for its own breakpoints, and move those.
  adapter.onDidAnswer(({ request, response, isOurs }) => {
    if (isEditors(request, isOurs)) response.body = { breakpoints: [] };
  });
  return () => {
    wanted = [];
    return send();
  };
}
