// Runs inside TypeScript's server. The editor passes on only a few of that server's requests, and
// any whose name starts with an underscore: this adds three of those.
import type * as TS from 'typescript';

type Handler = (request: { arguments: never }) => unknown;

interface Question {
  readonly path: string;
  /** `null` where there was no such file. */
  readonly texts: readonly [string, string | null][];
}

export function plugin({ typescript: ts }: { typescript: typeof TS }): TS.server.PluginModule {
  /** Many files are asked about in turn, with the same texts. */
  const earlier = new WeakMap<TS.Program, { key: string; program: TS.Program }>();

  /** The project as it was. It shares every other file with today's, so only those are parsed. */
  function programWith(
    project: TS.server.Project,
    now: TS.Program,
    question: Question,
  ): TS.Program {
    const key = JSON.stringify(question.texts);
    if (earlier.get(now)?.key === key) return earlier.get(now)!.program;
    const texts = new Map(question.texts.map(([name, text]) => [canonical(name), text]));
    const options = now.getCompilerOptions();
    const disk = ts.createCompilerHost(options);
    const readFile = (name: string): string | undefined =>
      texts.has(canonical(name)) ? (texts.get(canonical(name)) ?? undefined) : disk.readFile(name);
    const host: TS.CompilerHost & { useSourceOfProjectReferenceRedirect(): boolean } = {
      ...disk,
      readFile,
      getCurrentDirectory: () => now.getCurrentDirectory(),
      useSourceOfProjectReferenceRedirect: () => !options.disableSourceOfProjectReferenceRedirect,
      fileExists: (name) =>
        texts.has(canonical(name)) ? texts.get(canonical(name)) !== null : disk.fileExists(name),
      directoryExists: (name) =>
        ts.sys.directoryExists(name) ||
        [...texts.keys()].some((file) => file.startsWith(`${canonical(name)}/`)),
      getSourceFile(name, version) {
        const same = !texts.has(canonical(name)) && now.getSourceFile(name);
        // The copy of a package that is installed twice stands for the other, in one program only.
        if (same && !('redirectInfo' in same)) return same;
        const text = readFile(name);
        return text === undefined ? undefined : ts.createSourceFile(name, text, version, true);
      },
    };
    const gone = question.texts.flatMap(([name, text]) =>
      text !== null && name.endsWith('.ts') && !disk.fileExists(name) ? name : [],
    );
    const program = ts.createProgram({
      rootNames: [...now.getRootFileNames().filter(host.fileExists), ...gone],
      projectReferences: project.getProjectReferences(),
      options,
      host,
    });
    earlier.set(now, { key, program });
    return program;
  }

  function checkBefore(
    service: TS.server.ProjectService,
    question: Question,
  ): object[] | undefined {
    const project = service.getDefaultProjectForFile(
      ts.server.toNormalizedPath(question.path),
      false,
    );
    const now = project?.getLanguageService().getProgram();
    if (!project || !now) return undefined;
    const program = programWith(project, now, question);
    const file = program.getSourceFile(question.path);
    if (!file) return undefined;
    const { declaration, composite } = program.getCompilerOptions();
    return [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
      ...(declaration || composite ? program.getDeclarationDiagnostics(file) : []),
    ].map(({ start = 0, messageText, category, code }) => {
      const { line, character } = file.getLineAndCharacterOfPosition(start);
      return {
        start: { line: line + 1, offset: character + 1 },
        text: ts.flattenDiagnosticMessageText(messageText, '\n'),
        category: ts.DiagnosticCategory[category].toLowerCase(),
        code,
      };
    });
  }

  function canonical(name: string): string {
    return ts.sys.useCaseSensitiveFileNames ? name : name.toLowerCase();
  }

  return {
    create({ languageService, session, project: { projectService } }) {
      const handlers = (session as { handlers?: Map<string, Handler> } | undefined)?.handlers;
      const editsForMove = handlers?.get('getEditsForFileRename');
      if (editsForMove) handlers!.set('_vscodeMcp.editsForMove', editsForMove);
      const answer = (response: unknown): object => ({ response, responseRequired: true });
      handlers?.set('_vscodeMcp.version', () => answer({ version: ts.version }));
      handlers?.set('_vscodeMcp.checkBefore', (request) =>
        answer(checkBefore(projectService, request.arguments)),
      );
      return languageService;
    },
  };
}
