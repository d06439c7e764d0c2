// Starts a JavaScript or TypeScript submission, or with --check looks for syntax errors in it.
// `import` and `export` have already been rewritten as calls to `judge_module`.
"use strict";

const fs = require("fs");
const path = require("path");
const vm = require("vm");

const MOST_NODES = 1 << 20;
const LINKS = { list: ["next"], tree: ["left", "right"] };
const config = JSON.parse(fs.readFileSync("judge_config.json", "utf8"));
const target = config.function.name ? config.function : null;

function ListNode(val = 0, next = null) {
  Object.assign(this, { val, next });
}

function TreeNode(val = 0, left = null, right = null) {
  Object.assign(this, { val, left, right });
}

const codePath = (file) => file.replace(/\.ts$/, ".js");

// The inner function lets the student declare `require` or `module`, and is async only if it must be.
function compile(file) {
  const source = fs.readFileSync(codePath(file), "utf8").replace(/^#!/, "//");
  const lookUp = target && file === config.main ? ";judge_module.find = function () { return eval(arguments[0]); };" : "";
  const attempt = (kind) =>
    new vm.Script(
      `(function (exports, require, module, __filename, __dirname, judge_module) { return ${kind} () {\n${source}\n${lookUp}} })`,
      { filename: file, lineOffset: -1 },
    );
  try {
    return attempt("function");
  } catch (error) {
    if (!/\bawait\b/.test(source)) throw error;
    return attempt("async function");
  }
}

function resolve(from, name) {
  const stem = (file) => file.replace(/\.[cm]?[jt]s$/i, "");
  const wanted = stem(path.join(path.dirname(from), name));
  return config.files.find((file) => stem(file) === wanted || stem(file) === `${wanted}/index`);
}

function load(file, loaded) {
  if (loaded.has(file)) return loaded.get(file);
  const filename = path.resolve(file);
  const own = { exports: {}, filename };
  const ownRequire = (name) => {
    if (name === "module" || name === "node:module") return { createRequire: () => ownRequire };
    if (!name.startsWith(".")) return require(name);
    const sibling = resolve(file, name);
    return sibling ? load(sibling, loaded).module.exports : require(path.resolve(path.dirname(file), name));
  };
  const host = {
    module: own,
    meta: { url: `file://${filename}`, filename, dirname: path.dirname(filename), main: !target && file === config.main },
    import(name) {
      const exported = ownRequire(name);
      if (exported.__esModule) return exported;
      return new Proxy(exported, { get: (object, key) => (key === "default" ? object : object[key]) });
    },
    importLater: async (name) => host.import(name),
    export(name, get) {
      Object.defineProperty(own.exports, "__esModule", { value: true });
      Object.defineProperty(own.exports, name, { get, enumerable: true, configurable: true });
    },
    exportAll(name) {
      const exported = ownRequire(name);
      for (const key of Object.keys(exported)) if (key !== "default") host.export(key, () => exported[key]);
    },
  };
  loaded.set(file, host);
  ownRequire.main = target ? module : loaded.get(config.main).module;
  own.parent = own === ownRequire.main ? null : module;
  const body = compile(file).runInThisContext()(own.exports, ownRequire, own, filename, host.meta.dirname, host);
  host.finished = body.call(own.exports);
  return host;
}

// The function, bound to its object if it has one.
function find(host) {
  const { name, owners } = target;
  const exported = host.module.exports;
  const variable = (word) => host.find(`typeof ${word} === "undefined" ? undefined : ${word}`);
  const named = owners.length === 0 ? { [name]: variable(name) } : owners.slice(1).reduce((outer, inner) => outer?.[inner], variable(owners[0]));
  for (const owner of [named, exported, exported.default]) {
    if (typeof owner?.[name] === "function") return owner[name].bind(owner);
    if (typeof owner !== "function") continue;
    if (owners.length === 0) return owner;
    const instance = new owner();
    if (typeof instance[name] === "function") return instance[name].bind(instance);
  }
  throw new TypeError(`${name} is not a function`);
}

function get(kind, token, next, bigint, host) {
  if (kind === "bool") return token === "t";
  if (kind === "string") return Buffer.from(token.slice(1), "hex").toString();
  if (kind === "float") return Number(token);
  if (kind === "int" || kind === "long") return bigint ? BigInt(token) : Number(token);
  const items = [];
  const element = kind in LINKS ? "int" : kind.slice(0, -2);
  while ((token = next()) !== "]") items.push(token === "n" ? null : get(element, token, next, bigint, host));
  if (!(kind in LINKS)) return items;
  const Node = host.find(kind === "list" ? "ListNode" : "TreeNode");
  const nodes = items.map((item) => (item === null ? null : new Node(item)));
  let child = 1;
  for (const node of nodes) if (node) for (const link of LINKS[kind]) node[link] = nodes[child++] ?? null;
  return nodes[0] ?? null;
}

function getArgument(kind, line, declaredBigint, host) {
  const tokens = line.split(" ");
  const unsafe = kind.startsWith("long") && tokens.some((token) => Math.abs(Number(token)) > Number.MAX_SAFE_INTEGER);
  let at = 1;
  return get(kind, tokens[0], () => tokens[at++], declaredBigint || unsafe, host);
}

function describe(value) {
  const text = value === null || value === undefined ? String(value) : Array.isArray(value) ? "an array" : `a value of type ${typeof value}`;
  return `?${Buffer.from(text).toString("hex")}`;
}

function put(kind, value) {
  if (kind in LINKS) return putNodes(LINKS[kind], value);
  if (typeof value === "boolean") return value ? "t" : "f";
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  if (typeof value === "string") return `x${Buffer.from(value).toString("hex")}`;
  if (!kind.endsWith("[]") || !(Array.isArray(value) || ArrayBuffer.isView(value))) return describe(value);
  return `[ ${Array.from(value, (item) => put(kind.slice(0, -2), item)).join(" ")} ]`;
}

function putNodes(links, root) {
  const queue = [root];
  const tokens = [];
  for (const node of queue) {
    if (queue.length > links.length * MOST_NODES) return "[ cycle ]";
    if (node === null) {
      if (links.length > 1) tokens.push("n");
    } else if (node?.val === undefined) {
      return describe(node);
    } else {
      tokens.push(put("int", node.val));
      for (const link of links) queue.push(node[link] ?? null);
    }
  }
  return `[ ${tokens.join(" ")} ]`;
}

// Loads the student's code afresh and runs one case.
async function runCase() {
  const lines = target ? fs.readFileSync(0, "latin1").split("\n") : [];
  const host = load(config.main, new Map());
  await host.finished;
  if (!target) return;
  const values = target.parameters.map((kind, i) => getArgument(kind, lines[i], config.bigint[i], host));
  fs.writeFileSync(3, put(target.returns, await find(host)(...values)));
}

// Gives TypeScript its own line numbers back; its columns are lost.
function relocate(text) {
  for (const file of config.files.filter((name) => name.endsWith(".ts") && text.includes(`${name}:`))) {
    const lines = JSON.parse(fs.readFileSync(`${codePath(file)}.lines`, "utf8"));
    const [first, ...rest] = text.split(`${file}:`);
    const moved = rest.map((part) => part.replace(/^(\d+)(:\d+)?/, (_, line) => lines[line - 1] ?? line));
    text = [first, ...moved].join(`${file}:`);
  }
  return text;
}

function crash(error) {
  const text = typeof error?.stack === "string" ? error.stack : `Uncaught ${require("util").inspect(error)}`;
  const shown = text.split("\n").filter((line) => !/^\s+at /.test(line) || config.files.some((file) => line.includes(`${file}:`) && !line.includes(__filename)));
  process.stderr.write(`${relocate(shown.join("\n"))}\n`);
  process.exit(1);
}

// Node queues what a full pipe does not take, and loses it on process.exit. Opening a stream is
// slow, so each is made to block only when it is first used.
for (const name of ["stdout", "stderr"]) {
  const { get } = Object.getOwnPropertyDescriptor(process, name);
  let stream;
  const blocking = () => {
    stream = get.call(process);
    stream._handle?.setBlocking?.(true);
    return stream;
  };
  Object.defineProperty(process, name, { get: () => stream ?? blocking() });
}

process.on("uncaughtException", crash);
if (process.argv[2] === "--check") {
  config.files.forEach(compile);
} else {
  if (target) Object.assign(globalThis, { ListNode, TreeNode });
  process.argv[1] = path.resolve(config.main);
  runCase().then(() => target && process.exit(), crash);
}
