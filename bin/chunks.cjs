// Loads the bundle's chunks through V8's code cache, which spares each call from compiling them.
// A cache fits one Node version. The build leaves one beside each chunk; any other Node keeps its own in the user's
// cache folder. Chunk names hold a hash of their content, because V8 itself checks only a source's length.
const fs = require("node:fs");
const path = require("node:path");
const { Script } = require("node:vm");

const DIST = path.join(__dirname, "..", "dist", "cli");
const loaded = new Map();

function load(name) {
  if (loaded.has(name)) return loaded.get(name).exports;
  const chunk = { exports: {} };
  loaded.set(name, chunk);
  const requireChunk = (id) => (id.startsWith("./") ? load(id.slice(2)) : require(id));
  compile(name).runInThisContext()(chunk.exports, requireChunk, chunk, path.join(DIST, name), DIST);
  return chunk.exports;
}

function compile(name) {
  const source = sourceOf(name);
  const filename = path.join(DIST, name);
  if (!isCached(name)) return new Script(source, { filename });
  const { XDG_CACHE_HOME, HOME } = process.env;
  const userCache = XDG_CACHE_HOME
    ? path.join(XDG_CACHE_HOME, "hookrun")
    : HOME && path.join(HOME, ".cache", "hookrun");
  for (const folder of userCache ? [DIST, userCache] : [DIST]) {
    try {
      const script = new Script(source, { filename, cachedData: fs.readFileSync(cacheFile(folder, name)) });
      if (!script.cachedDataRejected) return script;
    } catch {
      // No cache here.
    }
  }
  try {
    return writeCache(name, userCache);
  } catch {
    return new Script(source, { filename });
  }
}

/** Compiles every function of a chunk, not just those that this call would run, and stores the result. */
function writeCache(name, folder) {
  const file = cacheFile(folder, name);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.accessSync(folder, fs.constants.W_OK);
  const { setFlagsFromString } = require("node:v8");
  setFlagsFromString("--no-lazy");
  const script = new Script(sourceOf(name), { filename: path.join(DIST, name) });
  setFlagsFromString("--lazy");
  const draft = `${file}.${process.pid}`;
  try {
    fs.writeFileSync(draft, script.createCachedData());
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  return script;
}

const isCached = (name) => name.endsWith(".cjs") && name !== "main.cjs";
const cacheFile = (folder, name) => path.join(folder, `${name}.${process.version}-${process.arch}.cache`);
const sourceOf = (name) =>
  `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(path.join(DIST, name), "utf8")}\n})`;

module.exports = { load, writeCache, isCached };
