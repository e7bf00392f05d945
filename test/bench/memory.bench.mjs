// `data` is a folder with notes.jsonl ({ id, title, text }) and queries.jsonl ({ text, relevant }).
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectMcp } from '../support/mcp.mjs';
import { generatedNotes } from '../support/notes.mjs';
import { Scratch } from '../support/scratch.mjs';
import { ms, mustCall, mustRun, NODE_FLOOR, PAIR, timeInTurns, times } from './measure.mjs';

const USUAL = 2000;
const LARGE = 20_000;

export default async function memory({ data, report }) {
  const collection = data ? readCollection(data) : generatedCollection();
  if (data) await withMemory(collection.notes, (scratch) => quality(scratch, collection, report));
  else report({ work: 'Search quality', measured: 'not measured: give --data' });

  const [usual, large] = await withMemory(grown(collection.notes, USUAL), (first) =>
    withMemory(grown(collection.notes, LARGE), (second) => speeds([first, second], collection)),
  );
  const limits = { mcpSearch: 10, cliSearch: 6 * usual.floor, mcpAdd: 50, cliAdd: 50, index: 5000 };
  const works = {
    mcpSearch: 'Search over MCP',
    mcpEdited: 'Search over MCP after an edit by hand',
    cliSearch: 'pair memory search',
    mcpAdd: 'Add over MCP',
    cliAdd: 'pair memory add',
    index: 'Full index',
    tidy: 'pair memory tidy',
  };
  for (const [key, work] of Object.entries(works)) {
    const limit = limits[key];
    report({
      work: `${work}, ${USUAL} entries`,
      measured: ms(usual[key]),
      floor: key.startsWith('cli') ? `${times(usual[key], usual.floor)} node -e 0` : '',
      ...(limit && { target: `≤ ${ms(limit)}`, met: usual[key] <= limit }),
    });
    report({
      work: `${work}, ${LARGE} entries`,
      measured: `${ms(large[key])}, ${times(large[key], usual[key])}`,
      target: `≤ ${LARGE / USUAL} ×`,
      met: large[key] <= (usual[key] * LARGE) / USUAL,
    });
  }
  report({
    work: `pair claim beside ${USUAL} entries`,
    measured: ms(usual.claim),
    floor: `${ms(usual.bareClaim)} with none`,
  });
}

function readCollection(folder) {
  const read = (name) =>
    readFileSync(join(folder, name), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { notes: read('notes.jsonl'), queries: read('queries.jsonl') };
}

function generatedCollection() {
  const notes = generatedNotes(USUAL);
  return { notes, queries: notes.map(({ text }) => ({ text: text.split(' ', 12).join(' ') })) };
}

/** Past the collection's end, an entry joins the halves of two notes, so that none is a copy. */
function grown(notes, size) {
  return Array.from({ length: size }, (_, index) => {
    const round = Math.floor(index / notes.length);
    const [first, second] = [index, index + 37 * round].map((at) => notes[at % notes.length]);
    const text =
      first.text.slice(0, first.text.length / 2) + second.text.slice(second.text.length / 2);
    return { id: index, title: first.title, text, paths: `src/part${index % 500}/file${index}.ts` };
  });
}

async function withMemory(notes, use) {
  const scratch = new Scratch({ 'a.ts': '' });
  try {
    mkdirSync(scratch.path('.git/pair/memory'), { recursive: true });
    notes.forEach(({ title, text, paths = '' }, index) => {
      const fields = `id: "${idAt(index)}"\ntitle: ${JSON.stringify(title)}\nkind: lesson\npaths: ${paths}`;
      writeFileSync(fileAt(scratch, index), `---\n${fields}\n---\n${text}\n`);
    });
    return await use(scratch);
  } finally {
    scratch.remove();
  }
}

const idAt = (index) => index.toString(16).padStart(10, '0');
const fileAt = (scratch, index) => scratch.path(`.git/pair/memory/${idAt(index)}.md`);

async function quality(scratch, { notes, queries }, report) {
  const agent = await connectMcp(scratch, { agent: 'bench' });
  const gain = (rank) => 1 / Math.log2(rank + 2);
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const scores = [];
  for (const { text, relevant } of queries.filter((query) => query.relevant.length > 0)) {
    const reply = await mustCall(agent, 'memory', { action: 'search', query: text, limit: 10 });
    const found = (reply.match(/^[0-9a-f]{10}/gm) ?? []).map(
      (id) => notes[Number.parseInt(id, 16)].id,
    );
    const ideal = sum(relevant.slice(0, 10).map((_, rank) => gain(rank)));
    scores.push(sum(found.map((id, rank) => (relevant.includes(id) ? gain(rank) : 0))) / ideal);
  }
  await agent.close();
  const ndcg = sum(scores) / scores.length;
  report({
    work: `nDCG@10, ${scores.length} questions on ${notes.length} entries`,
    measured: ndcg.toFixed(3),
    target: '≥ 0.43 on Cranfield',
    met: ndcg >= 0.43,
  });
}

/** Each repository's medians. They take turns, so that their ratios hold on a busy machine. */
async function speeds(scratches, collection) {
  const bare = new Scratch({ 'a.ts': '' });
  const agents = await Promise.all(scratches.map((each) => connectMcp(each, { agent: 'bench' })));
  const stages = scratches.map((each, at) => stagesFor(each, agents[at], bare, collection));
  const medians = scratches.map(() => ({}));
  try {
    for (const stage of stages[0].keys()) {
      const tasks = stages.flatMap((own, at) =>
        Object.entries(own[stage]).map(([name, task]) => [`${at} ${name}`, task]),
      );
      const options = stage === 0 ? { rounds: 3, warmUp: 0 } : { rounds: 21 };
      for (const [key, time] of Object.entries(
        await timeInTurns(Object.fromEntries(tasks), options),
      )) {
        const [at, name] = key.split(' ');
        medians[at][name] = time;
      }
    }
    return medians;
  } finally {
    await Promise.all(agents.map((agent) => agent.close()));
    bare.remove();
  }
}

/** The work to time. The stages that change nothing come first. */
function stagesFor(scratch, agent, bare, { notes, queries }) {
  const pairIn = (where, ...args) => mustRun(where, [...PAIR, '--agent=bench', ...args]);
  const pair = (...args) => pairIn(scratch, 'memory', ...args);
  const query = (round) => queries[(round * 7) % queries.length].text;
  const note = (round) => ({
    title: `Note ${round}`,
    text: notes[(round * 11) % notes.length].text,
  });
  const dropCache = () =>
    rmSync(scratch.path('.git/pair/memory-cache'), { recursive: true, force: true });
  const editByHand = (round) => writeFileSync(fileAt(scratch, round), '\nMore.\n', { flag: 'a' });
  const mcpSearch = (round) => mustCall(agent, 'memory', { action: 'search', query: query(round) });
  return [
    { index: { before: dropCache, run: () => pair('index') }, tidy: () => pair('tidy') },
    { mcpSearch },
    {
      floor: () => mustRun(scratch, NODE_FLOOR),
      cliSearch: (round) => pair('search', '--', query(round)),
      claim: () => pairIn(scratch, 'claim', 'a.ts'),
      bareClaim: () => pairIn(bare, 'claim', 'a.ts'),
    },
    { mcpEdited: { before: editByHand, run: mcpSearch } },
    { mcpAdd: (round) => mustCall(agent, 'memory', { action: 'add', ...note(round) }) },
    { cliAdd: (round) => pair('add', note(round).title, `--text=${note(round).text}`) },
  ];
}
