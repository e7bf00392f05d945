import { commands, l10n, type Terminal, ThemeIcon, window, workspace } from 'vscode';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { inert, shownName } from '../../text';
import { type Briefing, firstPrompt, plainPrompt } from './first-prompt';
import { executableOf, type Program } from './programs';

const STORAGE_KEY = 'pair.seats';
const MOST_SEATS = 100;
const WAKEABLE_HOSTS = ['claude', 'codex'];
/** Windows runs these through cmd.exe, whatever starts them. */
const BATCH_FILE = /\.(cmd|bat)$/i;

/** The terminal in which an agent was last started. It is kept by the editor, not in `.pair/`. */
interface Seat {
  root: string;
  name: string;
  taskId: string;
  program: string;
  title: string;
  pid?: number;
}

export type Start = Omit<Briefing, 'extras' | 'canBeWoken'> & { program: Program };

export type Launch = Start & { args: string[] };

/** Opens agents in terminals, and knows those again after a reload. */
export class Terminals {
  private readonly pair: Pair;
  private readonly opened = new WeakSet<Terminal>();

  constructor(pair: Pair) {
    this.pair = pair;
    const check = (terminal: Terminal) => pair.inBackground(() => this.endIfRevived(terminal));
    window.terminals.forEach(check);
    pair.own(window.onDidOpenTerminal(check));
  }

  seatOf({ repo }: Repository, name: string): Seat | undefined {
    return this.seats.find((seat) => seat.root === repo.root && seat.name === name);
  }

  /** The terminal in which the agent still runs. */
  find(repository: Repository, name: string): Terminal | undefined {
    const seat = this.seatOf(repository, name);
    return seat && window.terminals.find((each) => each.name === seat.title && !each.exitStatus);
  }

  /** A fresh conversation. The prompt is one argument, and no shell sees it. */
  async briefed(repository: Repository, start: Start): Promise<Launch> {
    const { program, role } = start;
    const settings = workspace.getConfiguration('pair.tasks');
    const extras = [
      settings.get<string>('sharedPrompt'),
      settings.get<string>(role === 'driver' ? 'driverPrompt' : 'navigatorPrompt'),
      program.prompt,
    ].flatMap((text) => text?.trim() || []);
    const briefing = { ...start, extras, canBeWoken: await this.canBeWoken(repository, program) };
    const isBatch = BATCH_FILE.test(executableOf(program.command));
    const args = program.startArgs(isBatch ? plainPrompt(briefing) : firstPrompt(briefing));
    return { ...start, args };
  }

  async start(repository: Repository, start: Start): Promise<void> {
    this.open(repository, [await this.briefed(repository, start)]);
  }

  /** Side by side. The editor finds the terminal to split only in the tick that created it. */
  open(repository: Repository, launches: Launch[], beside?: Terminal): Terminal[] {
    const terminals: Terminal[] = [];
    for (const launch of launches) {
      terminals.push(this.openOne(repository, launch, terminals[0] ?? beside));
    }
    terminals[0]?.show();
    return terminals;
  }

  private openOne(repository: Repository, launch: Launch, beside?: Terminal): Terminal {
    const { name, taskId, program, args } = launch;
    const { root } = repository.repo;
    const title = `${inert(name, 40)} · ${taskId}`;
    const terminal = window.createTerminal({
      name: title,
      shellPath: executableOf(program.command),
      shellArgs: args,
      cwd: root,
      // Without PAIR_HAS_PROMPT, Claude Code would be woken for the waiting task before its first
      // prompt.
      env: { PAIR_AGENT: name, PAIR_HAS_PROMPT: '1' },
      iconPath: new ThemeIcon('hubot'),
      location: beside && { parentTerminal: beside },
    });
    this.opened.add(terminal);
    const seat = { root, name, taskId, title, program: program.key };
    void this.keep(seat);
    this.pair.inBackground(async () => this.keep({ ...seat, pid: await terminal.processId }));
    return terminal;
  }

  private get seats(): Seat[] {
    return this.pair.context.workspaceState.get(STORAGE_KEY, []);
  }

  private async keep(seat: Seat): Promise<void> {
    const others = this.seats.filter(({ root, name }) => root !== seat.root || name !== seat.name);
    await this.pair.context.workspaceState.update(
      STORAGE_KEY,
      [...others, seat].slice(-MOST_SEATS),
    );
  }

  private async canBeWoken(repository: Repository, { host = '' }: Program): Promise<boolean> {
    if (!WAKEABLE_HOSTS.includes(host)) return false;
    const { hosts } = await repository.inWorker('diagnose');
    // Hooks that have never fired may yet be untrusted.
    return hosts.some(({ name, isWired, lastHook }) => name === host && isWired && lastHook);
  }

  /**
   * A reload keeps a terminal's process. After a restart the editor runs its command anew, which
   * would hand the first prompt to a second conversation unasked.
   */
  private async endIfRevived(terminal: Terminal): Promise<void> {
    const pid = await terminal.processId;
    const seat = this.seats.find(({ title }) => title === terminal.name);
    if (this.opened.has(terminal) || !seat?.pid || !pid || seat.pid === pid) return;
    terminal.dispose();
    const message = l10n.t('The conversation of {0} ended with the editor.', shownName(seat.name));
    if (await window.showInformationMessage(message, l10n.t('Reopen Task'))) {
      await commands.executeCommand('pair.reopenTask');
    }
  }
}
