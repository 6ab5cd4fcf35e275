// What Always Allow would store for a call's commands.
import type { PlannedCommand } from '@vscode-mcp/api';
import { coveredWords, lineOf, whyNotAllowed, type Rules } from './judge-command';
import { INERT, riskOf } from './risky-arguments';
import type { CommandRule } from './rule-matching';
import { nestedIn } from './runners';
import { dialectOf } from './shell-line';
import { isFlag, programOf, setOf, type Word } from './words';

/** More would not fit on a button. */
const MAX_RULES = 3;

const READERS = setOf('cat head tail grep rg find sort uniq cut tr diff file tree jq date printf');
/** One more argument would be one more file changed, or one more place reached. */
const ONLY_AS_GIVEN = setOf(`rm rmdir mv cp ln dd tee touch mkdir chmod chown truncate shred install
  kill pkill killall curl wget ssh scp rsync tar unzip sed cd`);
/** After these, the next word says what runs. */
const LEADS_ON = setOf('run run-script exec x dlx compose -m');

/** The fewest rules that would let these commands run unasked. None, if no rule can. */
export function suggestRules(planned: readonly PlannedCommand[], rules: Rules): CommandRule[] {
  const added: CommandRule[] = [];
  for (const each of planned) {
    const isForeign = dialectOf(each.shell) === 'other';
    const { commands } = lineOf(each);
    for (const command of commands) {
      const known = [...(isForeign ? [] : rules.settings), ...rules.stored, ...added].filter(
        ({ verdict, isExact }) => verdict === 'allow' && (isExact || !isForeign),
      );
      if (coveredWords(command, known) > 0) continue;
      const { words } = command;
      const length = isForeign ? undefined : leadingWords(words);
      // A flag that runs or writes is not to be allowed for good by one click.
      if (riskOf(words, words[1]?.value === '-m' && length ? length : 1)) return [];
      const spelt = words.slice(0, length).map(({ value }) => value);
      added.push({ words: spelt, verdict: 'allow', ...(!length && { isExact: true }) });
      if (added.length > MAX_RULES) return [];
    }
    if (commands.some(({ words, outer }) => outer && riskOf(words, 1))) return [];
  }
  const after = { ...rules, stored: [...rules.stored, ...added] };
  return planned.some((each) => whyNotAllowed(each, after)) ? [] : added;
}

/** How many words name the job. Nothing, where only the whole command does. */
function leadingWords(words: readonly Word[]): number | undefined {
  const program = programOf(words[0]!.value);
  if (INERT.has(program) || READERS.has(program)) return 1;
  if (ONLY_AS_GIVEN.has(program) || (program !== 'npx' && nestedIn(words).commands))
    return undefined;
  const length = LEADS_ON.has(words[1]?.value ?? '') ? 3 : 2;
  const last = words[length - 1];
  return last?.kind === 'literal' && !isFlag(last) ? length : undefined;
}
