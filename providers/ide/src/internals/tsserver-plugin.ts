// Runs inside TypeScript's server. The editor passes on only a few of that server's requests, and
// any whose name starts with an underscore: this adds three of those.
import type * as TS from 'typescript';

type Handler = (request: { arguments: never }) => unknown;
type Handlers = Map<string, Handler>;
type Found = object[] | undefined;

interface Question {
  readonly paths: readonly string[];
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
    handlers: Handlers,
    question: Question,
  ): Found[] {
    const projects = question.paths.map((path) =>
      service.getDefaultProjectForFile(ts.server.toNormalizedPath(path), false),
    );
    const programs = projects.map((project) => project?.getLanguageService().getProgram());
    const isComponent = ({ fileName }: TS.SourceFile): boolean => fileName.endsWith('.vue');
    if (programs.some((program) => program?.getSourceFiles().some(isComponent)))
      return checkInPlace(service, handlers, question);
    return question.paths.map((path, at) => {
      const [project, now] = [projects[at], programs[at]];
      if (!project || !now) return undefined;
      // A file that is new may have moved here, so it is given the problems of those that are gone.
      const isNew = question.texts.some(([name, text]) => name === path && text === null);
      const gone = question.texts.flatMap(([name]) => (ts.sys.fileExists(name) ? [] : name));
      const program = programWith(project, now, question);
      const found = (isNew ? gone : [path]).map((name) => problemsIn(program, name));
      return found.includes(undefined) ? undefined : (found as object[][]).flat();
    });
  }

  /** Only another plugin can read a component, so the server itself has the old texts for this one request. */
  function checkInPlace(
    service: TS.server.ProjectService,
    handlers: Handlers,
    { paths, texts }: Question,
  ): Found[] {
    const restores: (() => void)[] = [];
    const ask = (kind: string, file: string): object[] => {
      const request = { arguments: { file } as never };
      return (handlers.get(`${kind}DiagnosticsSync`)!(request) as { response: object[] }).response;
    };
    if (!texts.every(([name]) => ts.sys.fileExists(name))) return [];
    try {
      for (const [name, text] of texts) {
        const info = service.getScriptInfo(name);
        if (!info) continue;
        const snapshot = info.getSnapshot();
        const [now, old] = [snapshot.getText(0, snapshot.getLength()), text ?? ''];
        info.editContent(0, now.length, old);
        restores.push(() => info.editContent(0, old.length, now));
      }
      return paths.map((file) => [...ask('syntactic', file), ...ask('semantic', file)]);
    } finally {
      for (const restore of restores) restore();
    }
  }

  function problemsIn(program: TS.Program, path: string): Found {
    const file = program.getSourceFile(path);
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
      const handlers = (session as { handlers?: Handlers } | undefined)?.handlers;
      const editsForMove = handlers?.get('getEditsForFileRename');
      if (editsForMove) handlers!.set('_vscodeMcp.editsForMove', editsForMove);
      const answer = (response: unknown): object => ({ response, responseRequired: true });
      handlers?.set('_vscodeMcp.version', () => answer({ version: ts.version }));
      handlers?.set('_vscodeMcp.checkBefore', (request) =>
        answer(checkBefore(projectService, handlers, request.arguments)),
      );
      return languageService;
    },
  };
}
