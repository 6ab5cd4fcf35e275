import { CLEAR_LINE, CLEAR_SCREEN, formats, RUN_VARIABLE, type Dialect } from './dialect';

/** PowerShell also ends a string at a typographic quote. */
const quote = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
/** No execution policy applies to text, as it would to a script file. */
const load = (file: string): string => `iex ([IO.File]::ReadAllText(${file}))`;
/** On Windows: Ctrl+End and Ctrl+Home. */
const clearLine = process.platform === 'win32' ? '\x1b[1;5F\x1b[1;5H' : CLEAR_LINE;

/**
 * The editor reports its integration before the first prompt, when a Unix terminal still turns
 * Enter into a line feed, which PowerShell ignores. The keypad's Enter gets through.
 */
const earlyEnter = process.platform === 'win32' ? '\r' : '\x1bOM';

/** An expression for the text of a format, which holds no raw escape. */
function fill(format: string, ...values: string[]): string {
  let index = 0;
  const template = format
    .replaceAll('$', '`$')
    .replaceAll('%s', () => `{${index++}}`)
    .replace(/\p{Cc}/gu, (char) => `$([char]${char.charCodeAt(0)})`);
  return values.length > 0 ? `("${template}" -f ${values.join(', ')})` : `"${template}"`;
}

const print = (format: string, ...values: string[]): string =>
  `[Console]::Write(${fill(format, ...values)})`;

export const powershell: Dialect = {
  runKeys: `${clearLine} ${load(`$env:${RUN_VARIABLE}`)}\r`,
  promptAwaitsAnswers: true,

  startup({ integrated, setupFile }, args) {
    const setup = load(quote(setupFile));
    return integrated
      ? // A line that mentions a secret is kept out of the history file.
        { args, typed: ` ${setup}; ${print(CLEAR_SCREEN)}; $__vsmcp_secret = 0${earlyEnter}` }
      : { args: [...args, '-NoLogo', '-NoExit', '-Command', setup] };
  },

  setup(context) {
    const { key, integrated, exports, startedFile } = context;
    const format = formats(context);
    const finish = integrated ? print(format.finish, '$status') : '';
    const assignments = Object.entries(exports).map(([name, value]) => `${name} = ${quote(value)}`);
    return `${assignments.map((assignment) => `$env:${assignment}`).join('\n')}
if (Get-Module PSReadLine) { Set-PSReadLineOption -HistorySaveStyle SaveNothing }
$global:__vsmcp = @{ key = '${key}'; run = 0; state = ''; label = ''; ok = $true; drawing = $false }
if (-not (Test-Path variable:global:LASTEXITCODE)) { $global:LASTEXITCODE = 0 }
function global:__vsmcp_status($ok) {
  if ($ok) { 0 } elseif (__vsmcp_code) { __vsmcp_code } else { 1 }
}
# An earlier command's code stays readable as a long. A program of this one sets an int.
function global:__vsmcp_code { if ($global:LASTEXITCODE -is [int]) { $global:LASTEXITCODE } }
function global:__vsmcp_begin($number, $heading, $label) {
  $__vsmcp.run = $number; $__vsmcp.label = $label; $__vsmcp.state = 'running'; $__vsmcp.ok = $null
  [IO.File]::WriteAllText(${quote(startedFile)}, $number)
  $global:LASTEXITCODE = [long]$global:LASTEXITCODE
  ${print(format.begin, '(Split-Path -Leaf $PWD)', '$heading', '$number', '[Console]::WindowWidth', '[Console]::WindowHeight')}
}
function global:__vsmcp_end($status) {
  $__vsmcp.state = 'ended'
  ${print(format.end, '$PWD.ProviderPath', '$status')}
  ${integrated ? print(format.name, '$__vsmcp.label') : ''}
  ${finish}
  __vsmcp_arm
}
function global:__vsmcp_arm {
  if ("$function:prompt".Contains('__vsmcp')) { return }
  # Each wrapper keeps its own inner prompt, as a theme may wrap ours in turn.
  $theirs = $function:prompt
  $function:global:prompt = {
    $status = __vsmcp_status $?
    if ($__vsmcp.drawing) { return & $theirs }
    # Ctrl+C has cut the command file short.
    if ($__vsmcp.state -eq 'running') { __vsmcp_end 130 }
    if ($__vsmcp.state -ne 'ended') { ${finish} }
    $__vsmcp.state = ''
    ${print(format.prompt, '$PWD.ProviderPath', '$status')}
    $__vsmcp.drawing = $true
    try { "$(& $theirs)" + ${fill(format.ready)} } finally { $__vsmcp.drawing = $false }
  }.GetNewClosure()
}
__vsmcp_arm
`;
  },

  run: ({ setupFile }, { number, command, heading, label }) => `
if (-not (Test-Path variable:__vsmcp)) { ${load(quote(setupFile))} }
if ($__vsmcp.run -ne ${number}) {
  __vsmcp_begin ${number} ${quote(heading)} ${quote(label)}
  # Parsed alone first, so that a syntax error shows no line of ours.
  try { [void][scriptblock]::Create(${quote(command)}); . ([scriptblock]::Create(${quote(`${command}\n\n$__vsmcp.ok = $?`)})) | Out-Default }
  catch { $__vsmcp.ok = $false; $Host.UI.WriteErrorLine($_.Exception.GetBaseException().Message) }
  # A return skips the line that keeps the status.
  if ($null -eq $__vsmcp.ok) { $__vsmcp.ok = -not (__vsmcp_code) }
  __vsmcp_end (__vsmcp_status $__vsmcp.ok)
}
`,
};
