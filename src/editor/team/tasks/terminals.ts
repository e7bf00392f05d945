import { commands, l10n, type Terminal, ThemeIcon, window, workspace } from 'vscode';
import type { Pair } from '../../pair';
import type { Repository } from '../../repository';
import { inert, shownName } from '../../text';
import type { Background } from '../background/thread';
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

/** Opens agents in terminals, and knows those again after a reload. */
export class Terminals {
  private readonly pair: Pair;
  private readonly background: Background;
  private readonly opened = new WeakSet<Terminal>();

  constructor(pair: Pair, background: Background) {
    this.pair = pair;
    this.background = background;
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

  /** Starts a fresh conversation. The prompt is one argument, and no shell sees it. */
  async start(repository: Repository, start: Start, beside?: Terminal): Promise<Terminal> {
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
    return this.open(repository, start, args, beside);
  }

  async open(
    repository: Repository,
    { name, taskId, program }: Pick<Start, 'name' | 'taskId' | 'program'>,
    args: string[],
    beside?: Terminal,
  ): Promise<Terminal> {
    const { root } = repository.repo;
    const title = `${inert(name, 40)} · ${taskId}`;
    const terminal = window.createTerminal({
      name: title,
      shellPath: executableOf(program.command),
      shellArgs: args,
      cwd: root,
      env: { PAIR_AGENT: name },
      iconPath: new ThemeIcon('hubot'),
      location: beside && { parentTerminal: beside },
    });
    this.opened.add(terminal);
    terminal.show();
    const seat = { root, name, taskId, title, program: program.key };
    await this.keep(seat);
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
    const hooked: string[] = await this.background.run(repository, 'hookedHosts');
    return hooked.includes(host);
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
