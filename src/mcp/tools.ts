import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import type { JsonObject } from '../core/base/json';
import { addTo } from '../core/base/lists';
import { parseInput } from '../operations/input';
import type { Operation } from '../operations/operation';
import { FAMILIES, loadAllOperations } from '../operations/table';

export interface PairTool {
  listing: Tool;
  /** The operation that these arguments ask for, and its validated input. */
  resolve(args: JsonObject): { operation: Operation; input: JsonObject; repo?: string };
}

/** One operation as a tool offers it. A tool that is no family has one, with an empty name. */
interface Action {
  name: string;
  operation: Operation;
  input: z.ZodMiniObject;
}

/** Bounds are enforced and named on a breach. Listed, they would cost every agent context. */
const UNLISTED_KEYWORDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];

/** The tools whose actions are commands of their own in a shell. */
const SHARED_TOOLS: Record<string, string> = {
  branch: 'Your own branch, with HEAD unmoved.',
};

export async function loadTools(): Promise<Map<string, PairTool>> {
  const families = new Map<string, Action[]>();
  for (const [fullName, operation] of await loadAllOperations()) {
    if (!operation.tool) continue;
    const { family: shared, action = fullName } = operation.tool;
    const [family = '', name = ''] = shared ? [shared, action] : fullName.split(' ');
    const omitted = operation.tool.omit ?? [];
    const fields = Object.entries(operation.input.shape).filter(([key]) => !omitted.includes(key));
    const input = z.strictObject(Object.fromEntries(fields));
    addTo(families, family, { name, operation, input });
  }
  return new Map(
    [...families].map(([family, actions]) => [`pair_${family}`, toTool(family, actions)]),
  );
}

function toTool(family: string, actions: Action[]): PairTool {
  const names = actions.map(({ name }) => name).filter(Boolean);
  const routing = z.object({
    repo: z.optional(z.string()),
    action: names.length > 0 ? z.enum(names) : z.optional(z.never()),
  });
  return {
    listing: listingOf(family, actions),
    resolve(args) {
      const { repo, action = '' } = parseInput(routing, args);
      const { repo: _repo, action: _action, ...rest } = args;
      const { operation, input } = actions.find(({ name }) => name === action) as Action;
      return { operation, input: parseInput(input, rest), repo };
    },
  };
}

function listingOf(family: string, actions: Action[]): Tool {
  const properties: Record<string, object> = {};
  const signatures: string[] = [];
  let required: string[] | undefined;

  for (const { name, operation, input } of actions) {
    const schema = z.toJSONSchema(input, { io: 'input' });
    const fields = Object.entries(schema.properties ?? {});
    for (const [field, fieldSchema] of fields) {
      const listed = Object.entries(fieldSchema).filter(
        ([key]) => !UNLISTED_KEYWORDS.includes(key),
      );
      properties[field] ??= { ...Object.fromEntries(listed), description: operation.help[field] };
    }
    const marked = fields.map(([field]) =>
      schema.required?.includes(field) ? field : `${field}?`,
    );
    if (name) signatures.push(`${name}(${marked.join(',')})`);
    required = name ? ['action'] : schema.required;
  }

  const action = { type: 'string', enum: actions.map(({ name }) => name) };
  const effects = actions.map(({ operation }) => operation.effect);
  return {
    name: `pair_${family}`,
    description: [
      FAMILIES[family] ?? SHARED_TOOLS[family] ?? actions[0]?.operation.summary,
      ...signatures,
    ].join(' '),
    inputSchema: {
      type: 'object',
      properties: {
        ...(signatures.length > 0 && { action }),
        ...properties,
        repo: { type: 'string' },
      },
      required,
    },
    // Codex skips its approval prompt only for tools that say they are harmless and local.
    annotations: effects.every((effect) => effect === 'read')
      ? { readOnlyHint: true, openWorldHint: false }
      : { destructiveHint: effects.includes('destructive'), openWorldHint: false },
  };
}
