// Runs inside TypeScript's server. The editor passes on only a few of that server's requests, and
// any whose name starts with an underscore: this gives one such name to the edits for a move.

type Handler = (request: unknown) => unknown;

interface Project {
  readonly languageService: unknown;
  readonly session?: { readonly handlers?: Map<string, Handler> };
}

export function plugin(): { create(project: Project): unknown } {
  return {
    create({ languageService, session }) {
      const handler = session?.handlers?.get('getEditsForFileRename');
      if (handler) session!.handlers!.set('_vscodeMcp.editsForMove', handler);
      return languageService;
    },
  };
}
