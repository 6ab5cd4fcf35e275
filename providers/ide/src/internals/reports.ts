// `onDidChangeDiagnostics` tells neither who reported, nor a withdrawal from "all clear", nor which
// text a report followed. The methods that all diagnostic collections share tell all three.
import type { Disposable } from '@vscode-mcp/api';
import { attempt, realPath } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import { Placeholders } from './placeholders';

/** One diagnostic collection. */
export interface Reporter {
  /** The id of its extension, where that can be told. */
  owner?: string;
  /** Its problems in that file. */
  on(uri: vscode.Uri): readonly vscode.Diagnostic[];
}

export interface ReportListener {
  reported(reporter: Reporter, uri: vscode.Uri, isEmpty: boolean): void;
  /** Without `uri`, all of its reports. */
  withdrawn(reporter: Reporter, uri?: vscode.Uri): void;
}

type Collection = vscode.DiagnosticCollection;
type Methods = Record<string, (this: Collection, ...args: unknown[]) => unknown>;

/** The editor's own copy of the problems that it has from elsewhere. Its changes are nobody's report. */
const MIRROR = '_generated_mirror';

/** Only listens. Where the editor is built otherwise, every report seems to come from one nameless reporter. */
export function watchReports(listener: ReportListener): Disposable {
  const methods = sharedMethods();
  if (!methods) {
    const nameless: Reporter = { on: (uri) => vscode.languages.getDiagnostics(uri) };
    const hear = (uri: vscode.Uri): void =>
      listener.reported(nameless, uri, vscode.languages.getDiagnostics(uri).length === 0);
    for (const [uri] of vscode.languages.getDiagnostics()) hear(uri);
    return vscode.languages.onDidChangeDiagnostics(({ uris }) => uris.forEach(hear));
  }

  const reporters = new WeakMap<Collection, Reporter>();
  const reporterOf = (collection: Collection): Reporter =>
    reporters.get(collection) ??
    // One that has been disposed of throws.
    reporters
      .set(collection, { on: (uri) => attempt(() => collection.get(uri)) ?? [] })
      .get(collection)!;
  const hear = (collection: Collection, uri: vscode.Uri): void => {
    if (collection.name === MIRROR) return;
    const found = collection.get(uri) ?? [];
    listener.reported(reporterOf(collection), uri, found.length === 0);
  };

  // The editor asks each collection whether it has the file, which shows the earlier reports.
  const asked = new Set<Collection>();
  const roll = after(methods, 'has', (collection) => asked.add(collection));
  const uris = vscode.workspace.textDocuments.map(({ uri }) => uri);
  if (uris[0]) vscode.languages.getDiagnostics(uris[0]);
  roll.dispose();
  for (const collection of asked) {
    for (const uri of uris) if (collection.has(uri)) hear(collection, uri);
  }

  const identified = new WeakSet<Collection>();
  const withdraw = (collection: Collection, uri?: unknown): void =>
    listener.withdrawn(reporterOf(collection), uri as vscode.Uri | undefined);
  const placeholders = new Placeholders();
  return vscode.Disposable.from(
    placeholders,
    after(methods, 'set', (collection, first, found) => {
      if (!identified.has(collection)) reporterOf(collection).owner = callingExtension();
      identified.add(collection);
      const entries = Array.isArray(first) ? (first as [vscode.Uri][]) : found ? [[first]] : [];
      for (const [uri] of entries) hear(collection, uri as vscode.Uri);
      if (Array.isArray(found) && found.length === 0) {
        placeholders.watchFor(() => withdraw(collection, first));
      }
    }),
    after(methods, 'delete', withdraw),
    after(methods, 'clear', withdraw),
    after(methods, 'dispose', withdraw),
  );
}

function sharedMethods(): Methods | undefined {
  const own = vscode.languages.createDiagnosticCollection();
  own.dispose();
  let shared: object | null = own;
  while (shared && !Object.hasOwn(shared, 'set')) shared = Object.getPrototypeOf(shared) as object;
  return shared && shared !== own && !Object.isFrozen(shared) ? (shared as Methods) : undefined;
}

function after(
  methods: Methods,
  name: string,
  listen: (collection: Collection, ...args: unknown[]) => void,
): Disposable {
  const original = methods[name]!;
  methods[name] = function (...args) {
    const result = original.apply(this, args);
    try {
      listen(this, ...args);
    } catch {
      // Another extension's call must not fail on our account. A missed report gives a marker.
    }
    return result;
  };
  return { dispose: () => void (methods[name] = original) };
}

/** The nearest on the stack, other than ours. */
export function callingExtension(): string | undefined {
  const frames = new Error().stack?.toLowerCase().split('\n') ?? [];
  const folders = vscode.extensions.all
    .filter(({ id }) => id !== 'vscode-mcp.ide')
    .map(({ id, extensionPath }) => ({
      id,
      folder: `${realPath(extensionPath)}${path.sep}`.toLowerCase(),
    }));
  return frames.flatMap((frame) => folders.filter(({ folder }) => frame.includes(folder)))[0]?.id;
}
