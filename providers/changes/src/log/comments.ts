import { counted, isInside, realPath, withSlashes } from '@vscode-mcp/base';
import path from 'node:path';
import type { Turns } from '../store/turns';
import type { Agent } from './agent';

/** The person's comments that this agent has not had yet, for its model. It gets each once. */
export async function takeComments(turns: Turns, agent: Agent, directory: string): Promise<string> {
  const waiting = turns
    .refresh()
    .all.filter((turn) => turn.agent === agent.key && turn.comments.some(({ isSent }) => !isSent));
  const entries: string[] = [];
  for (const turn of waiting.reverse()) {
    const comments = await turns.update(turn, (stored) => {
      const unsent = stored.comments.filter(({ isSent }) => !isSent);
      for (const comment of unsent) comment.isSent = true;
      return unsent;
    });
    for (const { path: name, line, lineText, text } of comments) {
      const [file, from] = [path.join(realPath(turn.root), name), realPath(directory)];
      const shown = isInside(file, from) ? withSlashes(path.relative(from, file)) : file;
      entries.push(`${shown}:${line}${lineText && `, on the line "${lineText}"`}:\n${text}`);
    }
  }
  if (entries.length === 0) return '';
  const heading = `The user has reviewed your changes in VS Code, and left ${counted(entries.length, 'comment')}:`;
  return [heading, ...entries].join('\n\n');
}
