import { window } from 'vscode';
import type { Pair } from './pair';

interface Question {
  title: string;
  prompt?: string;
  placeHolder?: string;
  value?: string;
}

/**
 * Asks for a text until `use` has taken it, or the person gives up. A text that is refused, or for
 * which `use` gives false, comes back to be changed.
 */
export async function askUntilTaken(
  pair: Pair,
  question: Question,
  use: (text: string) => Promise<unknown>,
): Promise<void> {
  let value = question.value;
  for (let isTaken = false; !isTaken; ) {
    value = await window.showInputBox({ ...question, value, ignoreFocusOut: true });
    const text = value?.trim();
    if (!text) return;
    await pair.attempt(async () => {
      isTaken = (await use(text)) !== false;
    });
  }
}

/** A modal warning. Gives whether the person chose `action`. */
export async function askToConfirm(question: string, detail: string, action: string) {
  return (await window.showWarningMessage(question, { modal: true, detail }, action)) !== undefined;
}
