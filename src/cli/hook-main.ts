import { isHostName } from '../hosts/signs';
import { runHook } from './run-hook';

// The entry of `pair hook`. An agent waits for it around each tool call, so the command lines that
// setup writes skip the schemas and the argument parser. Any other goes the usual way.

const [command, host, ...flags] = process.argv.slice(2);
const isAsWired =
  command === 'hook' && isHostName(host) && flags.every((flag) => flag === '--if-listed');

void (isAsWired ? runHook({ host, ifListed: flags.length > 0 }) : import('./main'));
