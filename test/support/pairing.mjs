/** Takes a task through an objection, a check and an approval. Gives its id. */
export function approvedTask(repo, title, path) {
  const driver = (...args) => repo.json([...args, '--agent', 'claude']);
  const navigator = (...args) => repo.json([...args, '--agent', 'codex']);
  const { id } = driver('task', 'add', title, '--driver', 'claude', '--navigator', 'codex').task;
  const finish = (content, summary) => {
    repo.write({ [path]: content });
    driver('task', 'done', id, '--text', summary, '--tested', 'ran it by hand', '--wait', '0');
  };
  driver('claim', path);
  finish('first try\n', 'Retries once');
  navigator('review', 'answer', 'object', '--task', id, '--issue', 'It needs a backoff');
  finish('second try\n', 'Backs off now');
  repo.pair(['check', '--agent', 'claude', '--', 'git', '--version']);
  navigator('review', 'answer', 'agree', '--task', id);
  return id;
}
