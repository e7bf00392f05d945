import { l10n, type Terminal, window } from 'vscode';
import { PERSON } from '../../core/state/model/participant';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { authorLabel, inert, shownName } from '../text';

export function terminalCommands(pair: Pair): void {
  pair.repositoryCommand('pair.revealTerminal', async ({ repository, agent }) => {
    const name = agent ?? (await pickAgent(repository));
    if (name === undefined) return;
    const terminal = await terminalOf(repository, name);
    if (terminal) return terminal.show();
    const message = l10n.t('{0} runs in no terminal of this window.', shownName(name));
    void window.showInformationMessage(message);
  });

  pair.repositoryCommand('pair.startAgent', async ({ repository }) => {
    const { installedTerminalHosts } = await import('../../hosts/conversations');
    const items = installedTerminalHosts().map(({ title, name }) => ({ label: title, name }));
    if (items.length === 0) {
      const message = l10n.t('Install Claude Code, Codex, Gemini CLI or Copilot CLI first.');
      return void window.showInformationMessage(message);
    }
    const chosen = await window.showQuickPick(items, {
      title: l10n.t('Start an Agent'),
      placeHolder: l10n.t('It starts in {0}', inert(repository.repo.root)),
    });
    if (!chosen) return;
    const terminal = window.createTerminal({ name: chosen.label, cwd: repository.uriOf('') });
    terminal.sendText(chosen.name);
    terminal.show();
  });
}

async function pickAgent({ roster }: Repository): Promise<string | undefined> {
  const items = roster.participants
    .filter(({ name, presence }) => name !== PERSON && presence !== 'gone')
    .map(({ name }) => ({ label: authorLabel(name), name }));
  if (items.length === 0) return void window.showInformationMessage(l10n.t('No agent is here.'));
  return (await window.showQuickPick(items, { title: l10n.t('Reveal Terminal') }))?.name;
}

/** The terminal that the agent's process runs under, or else the one that was opened in its name. */
async function terminalOf(repository: Repository, name: string): Promise<Terminal | undefined> {
  const { terminals } = window;
  const agentPid = repository.participant(name)?.pid;
  if (agentPid !== undefined) {
    const { ancestors } = await import('../../hosts/ancestors');
    const shells = await Promise.all(terminals.map(({ processId }) => processId));
    for await (const { pid } of ancestors(agentPid)) {
      if (shells.includes(pid)) return terminals[shells.indexOf(pid)];
    }
  }
  return terminals.findLast(
    ({ creationOptions: options }) => 'env' in options && options.env?.PAIR_AGENT === name,
  );
}
