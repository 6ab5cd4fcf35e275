// bash, zsh and plain sh. A run ends in its own file; when Ctrl+C or an error abandons that file,
// a prompt hook ends it. The hooks are put back after each run, which may have replaced them.
import { shellQuote as quote } from '@vscode-mcp/base';
import path from 'node:path';
import {
  CLEAR_LINE,
  CLEAR_SCREEN,
  formats,
  RUN_VARIABLE,
  spelled,
  type Dialect,
  type RunText,
  type ScriptContext,
} from './dialect';
import { marker } from './markers';

const runKeys = `${CLEAR_LINE} . "$${RUN_VARIABLE}"\r`;
const print = (format: string): string => `__vsmcp_print ${quote(spelled(format))}`;
/** Keeps our own steps out of `set -x`, and their status away from `set -e` and ERR traps. */
const quietly = (steps: string): string => `{ ${steps} && :; } 2>/dev/null`;
const END = quietly('__vsmcp_end "$?"');
const historyFile = ({ folder }: ScriptContext): string => path.join(folder, 'history');

export const bash: Dialect = {
  runKeys,
  promptAwaitsAnswers: true,
  startup(context, args) {
    const setup = `. ${quote(context.setupFile)}`;
    // Another extension may type a line before our setup has run.
    const env = { HISTFILE: historyFile(context) };
    if (context.integrated) {
      return { args, env, typed: `${CLEAR_LINE} ${setup}; ${print(CLEAR_SCREEN)}\r` };
    }
    return {
      args: ['--rcfile', path.join(context.folder, 'bashrc'), '-i'],
      env,
      files: { bashrc: `${bashStartupFiles(args)}\n${setup}\n` },
    };
  },
  setup: (context) => `${hooks(context, 'builtin printf')}
__vsmcp_mark() {
  local status=$? mark=${quote(`\\[${spelled(formats(context).ready)}\\]`)}
  [[ \${PS1-} == *"$mark"* ]] || PS1=\${PS1-}$mark
  return $status
}
__vsmcp_arm() {
  local first=$'${quietly('__vsmcp_prompt')}\\n' last=$'\\n${quietly('__vsmcp_mark')}' rest=\${PROMPT_COMMAND-}
  rest=\${rest//"$first"/}
  rest=\${rest//"$last"/}
  # The editor's hook marks the prompt itself, and must come last.
  ${context.integrated ? 'last=' : ''}
  HISTFILE=${quote(historyFile(context))}
  PROMPT_COMMAND=$first\${rest:-:}$last
}
# Under set -e a failure ends the run, not the shell.
[[ $(trap -p ERR) ]] || trap '{ __vsmcp_status=$?
  if [[ $- == *e* && $BASH_SUBSHELL == 0 && \${#BASH_SOURCE[@]} == 1 && $__vsmcp_state == running ]]
  then __vsmcp_end $__vsmcp_status || return $__vsmcp_status; fi; } 2>/dev/null' ERR
[[ $(trap -p EXIT) ]] || trap '${quietly('__vsmcp_exit')}' EXIT
__vsmcp_arm
`,
  // After an unclosed quote, bash misreads the first word of the next line, so that is left empty.
  run: (context, run) => `${begin(context, run)}\n${evaluate('builtin eval --', run)}\n\n${END}\n`,
};

export const zsh: Dialect = {
  runKeys,
  promptAwaitsAnswers: true,
  startup: ({ folder, setupFile }, args, env) => ({
    args,
    env: { ZDOTDIR: folder },
    files: {
      // A scheduled command runs before the first prompt, whatever the rc files do to the hooks.
      '.zshenv': `ZDOTDIR=${env.ZDOTDIR ? quote(env.ZDOTDIR) : '$HOME'}
[[ ! -r $ZDOTDIR/.zshenv ]] || . $ZDOTDIR/.zshenv
__vsmcp_load() { . ${quote(setupFile)}; __vsmcp_prompt; __vsmcp_mark; }
zmodload zsh/sched && sched +0 __vsmcp_load
`,
    },
  }),
  setup: (context) => `${hooks(context, 'builtin printf')}
__vsmcp_mark() {
  local mark=$'%{${context.integrated ? '' : spelled(formats(context).ready)}%}'
  [[ $mark == '%{%}' || \${PS1-} == *"$mark"* ]] || PS1=\${PS1-}$mark
}
__vsmcp_precmd() { ${quietly('__vsmcp_prompt')}; return 0; }
__vsmcp_arm() {
  unset HISTFILE
  unsetopt err_return
  set -A precmd_functions __vsmcp_precmd \${\${precmd_functions[@]-}:#__vsmcp_*} __vsmcp_mark
}
# Under set -e a failure ends the run, not the shell.
(( \${+functions[TRAPZERR]} )) ||
  trap '{ [[ ! -o err_exit || $ZSH_SUBSHELL != 0 ]] || setopt no_err_exit err_return; } 2>/dev/null' ZERR
zshexit_functions+=(__vsmcp_exit)
__vsmcp_arm
`,
  run: (context, run) =>
    `${begin(context, run)}\n{ ${evaluate('builtin eval --', run)} } always { ${END} }\n`,
};

export const sh: Dialect = {
  // A terminal left raw passes the kill keys on, where they must read as an assignment.
  runKeys: `_=${runKeys.trim()}\n`,
  promptAwaitsAnswers: false,
  startup({ folder, setupFile }, args, env) {
    const rc = path.join(folder, 'shrc');
    const theirs = env.ENV ? `ENV=${quote(env.ENV)}; [ ! -r "$ENV" ] || . "$ENV"` : 'unset ENV';
    const setup = `. ${quote(setupFile)}`;
    return {
      args,
      // A wrapper script may start bash, which reads the second.
      env: { ENV: rc, PROMPT_COMMAND: `unset PROMPT_COMMAND; ${setup}` },
      files: { shrc: `unset PROMPT_COMMAND\n${theirs}\n${setup}\n` },
    };
  },
  // With no hooks, the prompt itself holds the markers. It gets the key only when it is drawn.
  setup: (context) => `${hooks(context, 'command printf')}
__vsmcp_first=$(printf ${quote(spelled(marker('$__vsmcp_key', 'cwd', '$PWD') + marker('$__vsmcp_key', 'prompt', '$?')))})
__vsmcp_last=$(printf ${quote(spelled(marker('$__vsmcp_key', 'ready')))})
if [ -n "\${BASH_VERSION-}\${BB_ASH_VERSION-}" ]; then
  __vsmcp_first="\\\\[$__vsmcp_first\\\\]" __vsmcp_last="\\\\[$__vsmcp_last\\\\]"
fi
__vsmcp_arm() {
  HISTFILE=${quote(historyFile(context))}
  case \${PS1-} in *"$__vsmcp_first"*) PS1=\${PS1%%"$__vsmcp_first"*}\${PS1#*"$__vsmcp_first"} ;; esac
  case \${PS1-} in *"$__vsmcp_last"*) PS1=\${PS1%%"$__vsmcp_last"*}\${PS1#*"$__vsmcp_last"} ;; esac
  PS1=$__vsmcp_first\${PS1-}$__vsmcp_last
}
__vsmcp_arm
`,
  run: (context, run) => `${begin(context, run)}\n${evaluate('command eval', run)}\n\n${END}\n`,
};

function hooks(context: ScriptContext, printf: string): string {
  const { key, integrated, exports, runFile, startedFile } = context;
  const format = formats(context);
  const ending = integrated
    ? `${print(format.end + format.name + format.finish)} "\${PWD-}" "$1" "$__vsmcp_label" "$1"`
    : `${print(format.end)} "\${PWD-}" "$1"`;
  const assignments = Object.entries(exports).map(([name, value]) => `${name}=${quote(value)}`);
  return `set +e
${assignments.map((assignment) => `export ${assignment}`).join('\n')}
__vsmcp_key=${key} __vsmcp_state= __vsmcp_status=0
__vsmcp_print() { ${printf} "$@" >/dev/tty; }
__vsmcp_begin() {
  set +e
  __vsmcp_run=$1 __vsmcp_label=$3 __vsmcp_state=running __vsmcp_folder=\${PWD-}
  ${printf} %s "$1" >|${quote(startedFile)}
  ${print(format.begin)} "\${__vsmcp_folder##*/}" "$2" "$1" "\${COLUMNS-}" "\${LINES-}"
  return "$__vsmcp_status"
}
__vsmcp_end() {
  set +e
  __vsmcp_status=$1 __vsmcp_state=ended
  ! \\jobs %% >/dev/null || ${print(format.jobs)}
  ${ending}
  export ${RUN_VARIABLE}=${quote(runFile)}
  __vsmcp_arm
  return "$1"
}
__vsmcp_prompt() {
  __vsmcp_status=$?
  case $__vsmcp_state in
    running) __vsmcp_end "$__vsmcp_status" ;;
    '') ${integrated ? `${print(format.finish)} "$__vsmcp_status"` : ''} ;;
  esac
  __vsmcp_state=
  ${print(format.prompt)} "\${PWD-}" "$__vsmcp_status"
  return "$__vsmcp_status"
}
__vsmcp_exit() { __vsmcp_status=$?; [ "\${ZSH_SUBSHELL-0}" != 0 ] || ${print(format.exit)} "$__vsmcp_status"; }`;
}

function begin({ key, setupFile }: ScriptContext, { number, heading, label }: RunText): string {
  return quietly(`[ "\${__vsmcp_key-}" = ${key} ] || . ${quote(setupFile)}
[ "\${__vsmcp_run-}" != ${number} ] || return 0
__vsmcp_begin ${number} ${quote(heading)} ${quote(label)}`);
}

/** The redirections undo an `exec >log` at the end, which would silence every later command. */
function evaluate(evalCommand: string, { command }: RunText): string {
  return `{ ${evalCommand} ${quote(command)}; } >&0 2>&0`;
}

/** What bash would read with these arguments, which --rcfile replaces. */
function bashStartupFiles(args: readonly string[]): string {
  const read = (file: string): string => `if [ -r ${file} ]; then . ${file}`;
  if (args.some((arg) => /^(--login|-i?li?)$/.test(arg))) {
    if (args.includes('--noprofile')) return '';
    const own = ['~/.bash_profile', '~/.bash_login', '~/.profile'].map(read).join('\nel');
    return `${read('/etc/profile')}; fi\n${own}; fi`;
  }
  if (args.includes('--norc')) return '';
  const named = args.find((_, index) => /^--(rcfile|init-file)$/.test(args[index - 1] ?? ''));
  return `${read(named ? quote(named) : '~/.bashrc')}; fi`;
}
