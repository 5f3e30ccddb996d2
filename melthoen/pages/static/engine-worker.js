// Runs the engine under Pyodide, away from the page's thread. See publishing/in_worker.py.
//
// The first message starts it, and each later one is a request of the table's. Each gets one reply,
// before which there may be any number of notes of progress.

const progress = (stage, share) => postMessage({ stage, share });
let table;

/** Gives the bytes of each file, by its address. */
async function download(sizes) {
  const total = [...sizes.values()].reduce((sum, size) => sum + size);
  let done = 0;
  const count = (chunk, stream) => {
    done += chunk.length;
    progress("download", Math.min(done / total, 1));
    stream.enqueue(chunk);
  };
  const get = async (address) => {
    try {
      const response = await fetch(address);
      if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
      const counted = response.body.pipeThrough(new TransformStream({ transform: count }));
      return [address, await new Response(counted).arrayBuffer()];
    } catch (error) {
      throw new Error(`${address}: ${error.message}`);
    }
  };
  return new Map(await Promise.all([...sizes.keys()].map(get)));
}

/** Pyodide reports no progress, and waits for ever if a file fails, so it is handed them all. */
async function startPython(loadPyodide, runtime, files) {
  await WebAssembly.compile(files.get(`${runtime}pyodide.asm.wasm`));
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) => new Response(files.get(String(address)), { headers });
  return loadPyodide({ indexURL: runtime });
}

async function start({ plan, site, kept }) {
  const at = (path) => new URL(path, site).href;
  const runtime = at(plan.runtime);
  let cause = "download";
  try {
    const sizes = new Map([
      ...Object.entries(plan.runtime_sizes).map(([file, size]) => [runtime + file, size]),
      ...[plan.python, plan.game].map(({ path, size }) => [at(path), size]),
    ]);
    const [files, { loadPyodide }] = await Promise.all([
      download(sizes),
      import(`${runtime}pyodide.mjs`),
    ]);
    cause = "engine";
    progress("python", 0);
    const python = await startPython(loadPyodide, runtime, files);
    progress("python", 0.4);
    python.unpackArchive(files.get(at(plan.python.path)), "zip");
    progress("python", 0.5);
    const { open_table: openTable } = python.pyimport("melthoen.publishing.in_worker");
    table = openTable(new TextDecoder().decode(files.get(at(plan.game.path))), kept, progress);
    return typeof table === "string" ? { cause: kept ? "kept" : cause, error: table } : {};
  } catch (error) {
    return { cause, error: error.message };
  }
}

function answer({ command, request }) {
  try {
    return { answer: table.answer(command, request), keep: table.to_keep() };
  } catch (error) {
    return { error: error.message };
  }
}

onmessage = async ({ data }) => postMessage(data.plan ? await start(data) : answer(data));
