// Each model API, as far as a scripted model needs it. A reply is `{ text }` or `{ tool, input }`.

let lastId = 0;
const newId = (prefix) => `${prefix}_${process.pid}_${++lastId}`;

const serverEvents = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

/** Every string in a piece of a request, so that a test need not know the API's shapes. */
function textOf(value) {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object'
    ? Object.values(value).map(textOf).filter(Boolean).join('\n')
    : '';
}

const textAfter = (items, isModels) => textOf(items.slice(items.findLastIndex(isModels) + 1));

export const anthropic = {
  toolsOf: (body) => (body.tools ?? []).map(({ name }) => name),
  newsOf: (body) => textAfter(body.messages, ({ role }) => role === 'assistant'),
  promptsOf: (body) =>
    textOf(
      body.messages
        .filter(({ role }) => role === 'user')
        .flatMap(({ content }) => content)
        .filter(({ type }) => type !== 'tool_result'),
    ),
  encode({ text, tool, input }, body) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model: body.model };
    const block = tool
      ? { type: 'tool_use', id: newId('toolu'), name: tool, input: {} }
      : { type: 'text', text: '' };
    const delta = tool
      ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
      : { type: 'text_delta', text };
    const stop_reason = tool ? 'tool_use' : 'end_turn';
    if (!body.stream) {
      const content = [tool ? { ...block, input } : { ...block, text }];
      return JSON.stringify({ ...message, content, stop_reason, usage });
    }
    return serverEvents([
      { type: 'message_start', message: { ...message, content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ]);
  },
};

export const responses = {
  // Codex asks for a session's title with all tools on offer, but in a fixed format.
  isAside: (body) => body.text?.format !== undefined,
  toolsOf: (body) =>
    [body, ...(body.input ?? [])]
      .flatMap(({ tools = [] }) => tools)
      .flatMap((tool) => tool.tools ?? tool)
      .map(({ name }) => name),
  newsOf: (body) =>
    textAfter(body.input, ({ role, type }) => role === 'assistant' || /_call$/.test(type)),
  promptsOf: (body) => textOf(body.input.filter(({ type }) => !/_call/.test(type))),
  encode({ text, tool, input, namespace }) {
    const id = newId('resp');
    const call = namespace
      ? { type: 'function_call', namespace, arguments: JSON.stringify(input) }
      : { type: 'custom_tool_call', input };
    const item = tool
      ? { ...call, call_id: newId('call'), name: tool }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return serverEvents([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ]);
  },
};

export const google = {
  toolsOf: (body) =>
    (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
  newsOf: (body) => textAfter(body.contents, ({ role }) => role === 'model'),
  encode({ text, tool, input }, _body, url) {
    const part = tool ? { functionCall: { name: tool, args: input } } : { text };
    const reply = JSON.stringify({
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    });
    return url.includes('alt=sse') ? `data: ${reply}\n\n` : reply;
  },
};
