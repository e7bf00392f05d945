import { useState } from 'preact/hooks';
import type { Choice, Preview } from '../../live/preview';

/** What the forms for a commit and for an undo are given. */
export interface FormProps {
  choice: Choice;
  preview: Preview;
  onChoose(choice: Choice): void;
  onDone(): void;
}

/** Keeps whether a request is under way, and why the last one failed. */
export function useAttempt() {
  const [state, setState] = useState<{ isBusy?: boolean; error?: Error }>({});
  function attempt(work: () => Promise<void>): void {
    setState({ isBusy: true });
    work().then(
      () => setState({}),
      (error: Error) => setState({ error }),
    );
  }
  return { ...state, attempt };
}
