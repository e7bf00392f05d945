import { isListedAround } from '../../wired-repos';
import { type FirstContext, hooksForFirst } from './first';
import { type SecondContext, setUpSecond } from './second';

// The plugin that setup copies into OpenCode's folder in the home. It runs inside OpenCode, in every
// folder, and acts only where Pair was set up. OpenCode 1 calls `server`, and OpenCode 2 `setup`.

const isWired = (folder: string) => isListedAround(folder, 'opencode hooks');

export default {
  id: 'pair',
  server: async (context: FirstContext) =>
    isWired(context.directory) ? hooksForFirst(context) : {},
  // OpenCode 1 calls this too, with no location.
  setup: async (context: SecondContext) =>
    context.location && isWired(context.location.directory) ? setUpSecond(context) : undefined,
};
