import { isInside } from '@vscode-mcp/base';
import path from 'node:path';
import * as vscode from 'vscode';
import { DELAY_MS } from '../../delays';
import { untilQueueIsEmpty, type LanguageClient } from '../../internals/language-client';
import {
  isCargoFailing,
  isLoading,
  RUST_ANALYZER,
  rustClient,
} from '../../internals/rust-analyzer';
import type { ResultBuilder } from '../../result-builder';
import type { Adapter, Asker, BlindSpot } from '../adapter';
import { textOf } from '../import-graph';
import { Flycheck } from './flycheck';
import { RUST_SYNTAX } from './syntax';

const NEEDED_SETTINGS = ['rust-analyzer.checkOnSave', 'rust-analyzer.check.workspace'];
const ADVICE = 'Run cargo check';

const flychecks = new WeakMap<LanguageClient, Flycheck>();

export const RUST: Adapter = {
  name: 'rust',
  languageIds: ['rust'],
  configuration: /\.toml$/,
  syntax: RUST_SYNTAX,
  // Traits and macros reach files that import nothing, and cargo checks them all in one run anyway.
  importRules: () => ({ ofImport: () => [], ofFile: () => [] }),
  scopeOf: (file, _text, folders) => folders.filter((folder) => isInside(file, folder)),
  mustCompile: () => true,
  begin,
  checkProject,
  blindSpots,
};

/** Cargo reads the disk, so it need not wait for the server to hear of the change. */
async function begin({ result, history }: Asker, files: readonly string[]): Promise<void> {
  const client = rustClient();
  if (!client || settingThatIsOff()) return;
  for (const file of files) history.noteChange(file);
  await flychecks.get(client)?.after(result, performance.now());
}

async function checkProject(
  { result, history }: Asker,
  files: readonly string[],
): Promise<string[] | undefined> {
  const client = rustClient();
  // A check runs build scripts, so it stays off for a person who has turned it off.
  if (!client || settingThatIsOff()) return undefined;
  const flycheck =
    flychecks.get(client) ?? flychecks.set(client, new Flycheck(client)).get(client)!;
  // It can run cargo before it has read the crates, and then has no file to put an error in.
  const isReady = async (): Promise<boolean> => !isLoading() || isAnyInCrate(result, client, files);
  if (!(await result.poll(isReady, Boolean, DELAY_MS.serverStart)))
    return [`rust-analyzer is still loading the workspace. Call again, or run cargo check`];
  const changedAt = history.lastWrite((changed) => isInput(changed, files));
  // A write out of our sight is in no history, so a run is reused only within one call's time.
  const run = await flycheck.after(result, Math.max(changedAt, performance.now() - DELAY_MS.call));
  if (!run) return [`rust-analyzer has not started cargo check. ${ADVICE}`];
  await untilQueueIsEmpty(history.onDidReport);

  // A bad manifest, a missing dependency or a failed build script gives no problem in any file.
  const built = [...run.lastBuilt.values()];
  const hasStalled =
    (isCargoFailing() ?? !built.every(Boolean)) ||
    built.some((it) => /^build.script/.test(it ?? ''));
  if (hasStalled && !hasCompilerErrors())
    return [`cargo check failed before it came to the code. ${ADVICE} to see why`];
  if (await isAnyInCrate(result, client, files)) return [];
  return [
    `it is in no crate that rust-analyzer has loaded. Declare it with mod, or run cargo check`,
  ];
}

function blindSpots(): BlindSpot[] {
  const setting = settingThatIsOff();
  if (!setting && rustClient()) return [];
  const cause = setting ? `the setting ${setting} is off` : `${RUST_ANALYZER} is not running`;
  return [{ reason: `Rust's compiler was not run, because ${cause}. ${ADVICE}` }];
}

function settingThatIsOff(): string | undefined {
  return NEEDED_SETTINGS.find((key) => vscode.workspace.getConfiguration().get(key) === false);
}

/** A macro reads the files that it names, and a build script any. */
function isInput(changed: string, files: readonly string[]): boolean {
  const name = path.basename(changed);
  if (/\.(rs|toml)$/.test(name) || changed.endsWith(path.sep)) return true;
  if (name === 'Cargo.lock') return false;
  return files.some((file) => path.basename(file) === 'build.rs' || textOf(file).includes(name));
}

function hasCompilerErrors(): boolean {
  const isOne = ({ source, severity }: vscode.Diagnostic): boolean =>
    severity === vscode.DiagnosticSeverity.Error && (source === 'rustc' || source === 'clippy');
  return vscode.languages.getDiagnostics().some(([, found]) => found.some(isOne));
}

/** A worktree's files, for one, are outside every workspace that the server checks. */
async function isAnyInCrate(
  result: ResultBuilder,
  client: LanguageClient,
  files: readonly string[],
): Promise<boolean> {
  for (const file of files) {
    const params = { textDocument: { uri: vscode.Uri.file(file).toString() } };
    const asked = client.sendRequest('experimental/openCargoToml', params);
    if (await result.wait(asked.catch(() => undefined))) return true;
  }
  return false;
}
