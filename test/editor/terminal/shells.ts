import fs from 'node:fs';
import path from 'node:path';
import { scratch } from '../../rig/support';

/** Each shell gets a two-line coloured prompt, a prompt hook and a history file. */
export const HOME_FILES = {
  '.bashrc': String.raw`
[ -z "$SLOW_RC" ] || sleep "$SLOW_RC"
[ -z "$ASKING_RC" ] || read -p 'Update now? [y/N] ' RC_ANSWER
PS1='\[\e[32m\]top of the prompt \w\[\e[0m\]\n\[\e[1;34m\]custom>\[\e[0m\] '
PROMPT_COMMAND='history -a; printf "\e]0;title\a"; echo "from the hook"'
export PAGER=less
alias greet='echo hello from an alias'
`,
  '.zshrc': String.raw`
[ -z "$SLOW_RC" ] || sleep "$SLOW_RC"
[ -z "$ASKING_RC" ] || read 'RC_ANSWER?Update now? [y/N] '
PROMPT=$'%F{green}top of the prompt %~%f\n%F{blue}custom>%f '
hook() { echo "from the hook"; }
precmd_functions=(hook)
HISTFILE=~/.zsh_history SAVEHIST=100 HISTSIZE=100
setopt inc_append_history
export PAGER=less
alias greet='echo hello from an alias'
`,
  '.config/fish/config.fish': String.raw`
test -z "$SLOW_RC"; or sleep "$SLOW_RC"
test -z "$ASKING_RC"; or read -g -P 'Update now? [y/N] ' RC_ANSWER
set -g fish_greeting
function fish_prompt; set_color green; echo "top of the prompt $PWD"; set_color normal; echo -n 'custom> '; end
function hook --on-event fish_prompt; echo "from the hook"; end
set -gx PAGER less
alias greet 'echo hello from an alias'
`,
  '.config/powershell/Microsoft.PowerShell_profile.ps1': `
if ($env:SLOW_RC) { Start-Sleep $env:SLOW_RC }
if ($env:ASKING_RC) { $RC_ANSWER = Read-Host 'Update now? [y/N]' }
function prompt { Write-Host 'from the hook'; Write-Host -ForegroundColor Green "top of the prompt $PWD"; 'custom> ' }
$env:PAGER = 'less'
function greet { 'hello from an alias' }
`,
  // Without this folder, fish starts reading every manual page in the background.
  '.local/share/fish/generated_completions/.keep': '',
  '.shrc': String.raw`
[ -z "$SLOW_RC" ] || sleep "$SLOW_RC"
[ -z "$ASKING_RC" ] || { printf 'Update now? [y/N] '; read RC_ANSWER; }
PS1=$(printf '\033[32mtop of the prompt\033[0m\ncustom> ')
export PAGER=less
alias greet='echo hello from an alias'
`,
  '.bash_history': 'theirs\n',
  '.zsh_history': 'theirs\n',
  '.local/share/powershell/PSReadLine/ConsoleHost_history.txt': 'theirs\n',
  '.ash_history': 'theirs\n',
  '.local/share/fish/fish_history': '- cmd: theirs\n  when: 1\n',
};

/** The history files in `home` that are no longer as they were. */
export function changedHistories(home) {
  return Object.entries(HOME_FILES)
    .filter(([name]) => /history(\.txt)?$/.test(name))
    .filter(([name, text]) => fs.readFileSync(path.join(home, name), 'utf8') !== text)
    .map(([name]) => name);
}

/** The result of a command that succeeds with this output. */
export const ok = (output) => `${output}[exit code: 0]`;

/** A command that waits until the test calls `open`. */
export function gate() {
  const file = path.join(scratch(), 'gate');
  return {
    file,
    wait: `until [ -e ${file} ]; do sleep 0.05; done`,
    open: () => fs.writeFileSync(file, ''),
  };
}

/** One named terminal, as an agent uses it. */
export class Tab {
  private constructor(
    readonly agent,
    readonly name,
    readonly options,
  ) {}

  /** @param options Arguments of terminal_create. */
  static async open(agent, options) {
    const created = await agent.text('terminal_create', { name_prefix: 'case', ...options });
    return new Tab(agent, /^Created terminal "(.+)"/.exec(created)[1], options);
  }

  /** Another of the same kind. */
  sibling(env = {}) {
    return Tab.open(this.agent, { ...this.options, env: { ...this.options.env, ...env } });
  }

  call(tool, args = {}, options = {}) {
    return this.agent.text(`terminal_${tool}`, { terminal_name: this.name, ...args }, options);
  }

  run(command, args = {}, options = {}) {
    return this.call('run', { command, timeout_ms: 20_000, ...args }, options);
  }

  refusal(command) {
    return this.agent.error('terminal_run', { terminal_name: this.name, command });
  }

  wait(args = {}, options = {}) {
    return this.call('wait', { timeout_ms: 20_000, ...args }, options);
  }

  send(text, args = {}) {
    return this.call('send_text', { text, ...args });
  }

  read(args = {}) {
    return this.call('read_output', args);
  }

  close() {
    return this.call('close');
  }
}
