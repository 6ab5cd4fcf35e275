import { useDesk } from './desk';
import { tasks } from './tasks';
import { tests } from './tests';

describe('run provider', () => {
  const bench = useDesk();
  describe('tests', () => tests(bench));
  describe('tasks', () => tasks(bench));
});
