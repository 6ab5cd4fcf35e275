// The real agents that take plugins, and what keeps them from calling home.
import path from 'node:path';
import { codeServer, npmPackage } from '../../../scripts/lib/programs';

export const QUIET = {
  DO_NOT_TRACK: '1',
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  COPILOT_OFFLINE: 'true',
  COPILOT_AUTO_UPDATE: 'false',
};

export const QUIET_FILES = {
  '.codex/config.toml': 'check_for_update_on_startup = false\n\n[analytics]\nenabled = false\n',
};

export function installClients() {
  const beside = (name, version, file) => [path.join(npmPackage(name, version).folder, '..', file)];
  const platform = `linux-${process.arch}`;
  return {
    claude: beside('@anthropic-ai/claude-code', '2.1.358', `claude-code-${platform}/claude`),
    codex: [codeServer().node, path.join(npmPackage('@openai/codex', '0.177.3').bin, 'codex')],
    copilot: beside('@github/copilot', '1.0.102', `copilot-${platform}/copilot`),
  };
}
